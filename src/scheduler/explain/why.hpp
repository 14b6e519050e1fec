#pragma once

// Says where a workload stands, or would stand.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Without suggestions, in a state that has been decided. It only fills in caches.
Explanation explain(State& state, const Work& work);

// These work on copies of the state.
Result<Explanation> why(const State& state, WorkloadId id);
Result<Explanation> dry_run(const State& state, const Request& request);

}  // namespace tenure::scheduler
