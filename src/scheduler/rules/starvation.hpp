#pragma once

// Lets work that has waited `reserve_after` hold up what keeps passing it.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Ends the holds that have lapsed, and gives each that is free to the oldest work that needs it.
void review_starvation(State& state, PoolState& pool);

}  // namespace tenure::scheduler
