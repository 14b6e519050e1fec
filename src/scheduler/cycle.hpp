#pragma once

// The scheduling cycle, and the rules that the passing of time sets off.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

void decide(State& state);

// Applies what is due by the clock: windows, maintenance and time limits.
void keep_time(State& state);

// After a change to a pool's nodes or budgets: evicts what has lost its place, and fits the Mins.
void inspect_pool(State& state, PoolState& pool);

// Running or leaving work has gone with its node.
void lose(State& state, Work& work);

std::optional<Time> next_deadline(const State& state);

}  // namespace tenure::scheduler
