#pragma once

#include <functional>
#include <span>

#include "forecast/experience.hpp"
#include "forecast/start.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::forecast {

// What the server gives a forecast.
inline constexpr std::chrono::milliseconds usual_time{500};

// When each of these waiting workloads will start, by playing the scheduler forward many times. It
// stops once `is_out_of_time` says so, and then knows less.
std::map<WorkloadId, Start> starts_of(const scheduler::Scheduler& scheduler,
                                      const Experience& experience,
                                      std::span<const WorkloadId> waiting,
                                      const std::function<bool()>& is_out_of_time);

// When half of the work that is like each running workload, and has run as long, will have ended.
std::map<WorkloadId, Time> likely_ends(const scheduler::Scheduler& scheduler,
                                       const Experience& experience);

}  // namespace tenure::forecast
