#pragma once

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// The id under which a request is tried on a copy.
inline constexpr WorkloadId trial_id{-1};

// Small changes to `request` with which it would start if it were submitted to `state` now. Each is
// really submitted, to a copy. `state` is left with the same workloads.
std::vector<Suggestion> suggestions_for(State& state, const Request& request);

}  // namespace tenure::scheduler
