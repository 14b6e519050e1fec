#pragma once

// Only this folder includes this file.

#include "http/url.hpp"
#include "http/wire.hpp"

namespace tenure::http {

// Connects to the first of a server's addresses that answers, or throws.
awaitable<Socket> dial(Address address, Deadline deadline);

}  // namespace tenure::http
