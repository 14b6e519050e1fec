#pragma once

#include "base/result.hpp"

namespace tenure {

std::string to_base64(std::string_view bytes);
// It passes over spaces and line ends.
Result<std::string> from_base64(std::string_view text);

}  // namespace tenure
