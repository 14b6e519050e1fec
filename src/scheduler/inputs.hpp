#pragma once

// What people ask of the scheduler. `Scheduler` states the contract of each.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

Result<Work*> live(State& state, WorkloadId id);

Result<std::shared_ptr<const Request>> vet(State& state, Request request);
// `earlier` is the progress of an ended workload that is being rerun.
Result<> submit(State& state, WorkloadId id, Request request, const Progress* earlier = nullptr);
void cancel(State& state, Work& work);
Result<> restart(State& state, Work& work, Request request);
Result<> set_lane(State& state, Work& work, bool express);
// Changes live work's request in a way that needs no restart.
void amend(State& state, Work& work, Request request);
Result<> move_to_default_queue(State& state, Work& work);
Result<> set_condition(State& state, Condition condition);

}  // namespace tenure::scheduler
