#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace tenure {

using Duration = std::chrono::seconds;
using Time = std::chrono::sys_seconds;

// Reads seconds (`90`) or units (`90s`, `15m`, `1h30m`, `7d`), up to 100 years.
Result<Duration> parse_duration(std::string_view text);

// The shortest text that `parse_duration` reads back: `1h30m`, `0s`.
std::string to_text(Duration duration);

// Reads an RFC 3339 time, with any offset.
Result<Time> parse_time(std::string_view text);

// RFC 3339, in UTC: `2027-03-27T18:00:00Z`.
std::string to_text(Time time);

}  // namespace tenure
