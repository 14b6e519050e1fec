#pragma once

// Which of a group's running work is guaranteed, as its use and its Min change.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// After an account's use has fallen: guarantees what now fits in its Min, and brings its work's
// backing in line with what is still above Min.
void rebalance(State& state, PoolState& pool, int account);

// Sets each Min from its budget and the capacity that is alive, and turns what no longer fits in
// a Min or in the commons into borrowing or unbacked use.
void fit_mins(State& state, PoolState& pool);

}  // namespace tenure::scheduler
