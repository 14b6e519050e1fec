#pragma once

// What the fleet is told about a workload.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Whether there could be work with the right to evict it.
inline bool may_be_evicted(const State& state, const Work& work) {
  return (!work.progress.guaranteed && !work.is_protected()) ||
         state.site().queues[state.ask_of(work).queue].preemptible;
}

inline Loss loss_of(const State& state, const Work& work) {
  constexpr double cpus_per_gpu = 1000;  // so that they only tell apart work without GPUs
  Loss loss{.size = static_cast<double>(work.charge.gpus.value) +
                    static_cast<double>(work.charge.cpus.value + 1) / cpus_per_gpu,
            .started = work.progress.started};
  if (work.tier() == Tier::spot) {
    loss.kind = Loss::Kind::spot;
  } else if (state.site().queues[state.ask_of(work).queue].deserved == MilliGpu{}) {
    loss.kind = Loss::Kind::victim_queue;
  }
  return loss;
}

inline Tenancy tenancy_of(const State& state, const Work& work) {
  Tenancy tenancy{.claimant = work.claimant, .on_loan = !work.lenders.empty()};
  if (work.request->time_limit) tenancy.ends = work.progress.started + *work.request->time_limit;
  if (work.phase() != Phase::running) {
    tenancy.stay = work.phase() == Phase::claiming ? Stay::held : Stay::leaving;
    return tenancy;
  }
  tenancy.stay = work.doomed() ? Stay::doomed : Stay::running;
  if (may_be_evicted(state, work)) tenancy.yields = loss_of(state, work);
  return tenancy;
}

// To be called when its phase, guarantee, claimant, loans or queue have changed.
inline void restate(State& state, Work& work) {
  state.pool_of(work).fleet.update(work.slot, work.berths, tenancy_of(state, work));
  state.touch(work);
}

}  // namespace tenure::scheduler
