#pragma once

// Only this folder includes this file.

#include "http/url.hpp"
#include "http/wire.hpp"

namespace tenure::http {

// Connects to a server, or throws.
awaitable<Socket> dial(Address address);

}  // namespace tenure::http
