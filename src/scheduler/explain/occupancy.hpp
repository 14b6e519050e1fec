#pragma once

#include "scheduler/state.hpp"

namespace tenure::scheduler {

Occupancy occupancy_of(const State& state, const PoolState& pool);

}  // namespace tenure::scheduler
