#pragma once

#include <string>
#include <string_view>

namespace tenure::platform {

// The time and memory that a comparison takes grow with the square of this.
inline constexpr std::size_t most_compared_lines = 5000;

// The hunks of a unified diff, with three lines around each change. Empty if the lines are the
// same.
std::string diff_of(std::string_view before, std::string_view after);

}  // namespace tenure::platform
