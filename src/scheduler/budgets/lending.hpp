#pragma once

// Who lends, who recalls, and where loans go when their lender needs them.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Brings a pool's guarantees and loans up to date with its use and demand. It evicts nobody.
void balance_books(State& state, PoolState& pool);

}  // namespace tenure::scheduler
