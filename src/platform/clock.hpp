#pragma once

#include <cstdint>

#include "base/time.hpp"

namespace tenure::platform {

inline Time wall_clock() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

// A time as the store keeps it, and back.
inline std::int64_t stored(Time time) { return time.time_since_epoch().count(); }
inline Time time_from(std::int64_t seconds) { return Time(Duration(seconds)); }

}  // namespace tenure::platform
