#pragma once

#include <thread>

#include "base/result.hpp"

namespace tenure::platform {

class Platform;

// Takes each file system through its life, for as long as the thread lives. All that is left to do
// is in the store, so the next server goes on where this one stopped.
Result<std::jthread> keep_scratch(Platform& platform);

}  // namespace tenure::platform
