#pragma once

// Says where a workload stands, or would stand. Both work on copies of the state.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

Result<Explanation> why(const State& state, WorkloadId id);
Result<Explanation> dry_run(const State& state, const Request& request);

}  // namespace tenure::scheduler
