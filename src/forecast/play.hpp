#pragma once

#include <functional>

#include "forecast/durations.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::forecast {

// Nothing is foretold past this.
inline constexpr std::chrono::days horizon{60};

struct Play {
  std::map<WorkloadId, Time> starts;  // of those that were watched
  Time until;                         // how far it got
  bool was_cut_short = false;
};

struct Stage {
  const scheduler::Scheduler& scheduler;
  std::span<const scheduler::Workload> live;
  const std::deque<Arrival>& arrivals;
  Durations& durations;
};

// Plays a copy of the scheduler forward, until all the watched workloads have started or time runs
// out. Work runs for a drawn time, and what came in some past days comes again. The same `number`
// gives the same play.
Play play(const Stage& stage, std::span<const WorkloadId> watched, int number,
          const std::function<bool()>& is_out_of_time);

}  // namespace tenure::forecast
