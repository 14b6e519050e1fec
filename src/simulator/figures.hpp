#pragma once

#include <map>

#include "simulator/history.hpp"
#include "simulator/scenario.hpp"

namespace tenure::simulator {

// Of the whole site, or of one group. docs/simulation.md defines each.
struct Figures {
  int workloads = 0;
  int finished = 0;
  int refused = 0;
  int failed = 0;
  int cancelled = 0;
  int unfinished = 0;
  // From submission to the start of the run that finished. Empty when none did.
  std::optional<Duration> mean_wait;
  std::optional<Duration> p95_wait;
  std::optional<Duration> longest_wait;
  std::optional<Duration> big_mean_wait;  // of work on over 8 GPUs
  double gpu_hours = 0;                   // of runs that finished
  double utilisation = 0;                 // percent of the site's GPUs
  int evictions = 0;
  std::map<std::string, int> evictions_by_cause;
  double lost_gpu_hours = 0;
  std::optional<double> lost_work;         // percent of `gpu_hours`
  std::optional<double> guaranteed_share;  // percent of the GPU time used that was within Min
};
BOOST_DESCRIBE_STRUCT(Figures, (),
                      (workloads, finished, refused, failed, cancelled, unfinished, mean_wait,
                       p95_wait, longest_wait, big_mean_wait, gpu_hours, utilisation, evictions,
                       evictions_by_cause, lost_gpu_hours, lost_work, guaranteed_share))

struct GroupFigures : Figures {
  std::string group;
  MilliGpu min_gpus;                // in all pools, at the start
  std::optional<double> occupancy;  // percent of its Min, when it has one
};
BOOST_DESCRIBE_STRUCT(GroupFigures, (Figures), (group, min_gpus, occupancy))

struct Report : Figures {
  MilliGpu gpus;
  Duration end{};
  Stop stop = Stop::settled;
  // The time over which utilisation and occupancy are taken.
  Duration measured_from{};
  Duration measured_until{};
  std::optional<double> spread;  // the highest occupancy less the lowest
  std::vector<GroupFigures> groups;

  // Null if there is no such group.
  [[nodiscard]] const GroupFigures* of(std::string_view group) const;
};
BOOST_DESCRIBE_STRUCT(Report, (Figures),
                      (gpus, end, stop, measured_from, measured_until, spread, groups))

Report report_on(const Scenario& scenario, const History& history);

}  // namespace tenure::simulator
