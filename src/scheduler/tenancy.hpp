#pragma once

// What the fleet is told about a workload.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Whether there could be work with the right to evict it.
inline bool may_be_evicted(const State& state, const Work& work) {
  return (!work.progress.guaranteed && !work.is_protected()) ||
         state.site().queues[state.ask_of(work).queue].preemptible;
}

inline Tenancy tenancy_of(const State& state, const Work& work) {
  Tenancy tenancy{.claimant = work.claimant, .on_loan = !work.lenders.empty()};
  if (work.request->time_limit) tenancy.ends = work.progress.started + *work.request->time_limit;
  if (work.phase() != Phase::running) {
    tenancy.stay = work.phase() == Phase::claiming ? Stay::held : Stay::leaving;
    return tenancy;
  }
  tenancy.stay = work.doomed() ? Stay::doomed : Stay::running;
  tenancy.yields = may_be_evicted(state, work);
  return tenancy;
}

// To be called when its phase, guarantee, claimant, loans or queue have changed.
inline void restate(State& state, Work& work) {
  state.pool_of(work).fleet.update(work.slot, work.berths, tenancy_of(state, work));
  state.touch(work);
}

}  // namespace tenure::scheduler
