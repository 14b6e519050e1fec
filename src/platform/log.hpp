#pragma once

#include <string_view>

namespace tenure::platform {

// Writes a line for whoever runs the server, with the time, to standard error.
void log(std::string_view line);

}  // namespace tenure::platform
