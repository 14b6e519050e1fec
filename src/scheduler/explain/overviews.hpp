#pragma once

// The queue, loans and windows views.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

Lanes lanes_of(State state, int pool);
std::vector<Balance> balances_of(const State& state);
std::vector<WindowView> windows_of(const State& state);

}  // namespace tenure::scheduler
