#pragma once

#include <stop_token>

#include "scratch/life.hpp"

namespace tenure::platform {

class Platform;

// Has the step of a file system's phase carried out, as often as it takes, and records the outcome,
// unless it has left that phase meanwhile. It fails only if the store does.
Result<> take_step(Platform& platform, std::int64_t id, scratch::Phase phase,
                   const std::stop_token& stop);

}  // namespace tenure::platform
