#pragma once

#include <functional>
#include <string_view>

#include "http/message.hpp"

namespace tenure::http {

// Takes a reply piece by piece, as it arrives.
using Sink = std::function<void(std::string_view)>;

// Sends `request` and waits for the reply, whatever its status. With a `sink`, the body of a
// successful reply goes there instead, and may take any time. No reply, or a broken one, is
// `Fault::unavailable`.
Result<Response> fetch(const Request& request, const Sink& sink = {});

}  // namespace tenure::http
