#include "forecast/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "base/contains.hpp"
#include "forecast/play.hpp"

namespace tenure::forecast {
namespace {

constexpr int most_plays = 24;
// The plays share their mistakes, so their range is too narrow by these factors.
constexpr double early_caution = 2;
constexpr double late_caution = 1.5;

// Waits have a long tail, and are densest near their short end. A power mean finds that place.
Duration likeliest(const std::vector<Duration>& waits) {
  constexpr double power = -3;
  double sum = 0;
  for (const Duration wait : waits) sum += std::pow(static_cast<double>(wait.count()) + 1, power);
  return Duration{std::llround(std::pow(sum / static_cast<double>(waits.size()), 1 / power)) - 1};
}

// `waits` are sorted, and those past the horizon are the longest there can be.
Start range_of(Time now, const std::vector<Duration>& waits, Time not_before) {
  const auto count = static_cast<double>(waits.size());
  const auto at = [&](double part, double factor) -> std::optional<Time> {
    const Duration wait = waits[static_cast<std::size_t>(part * count)];
    if (wait == Duration::max()) return std::nullopt;
    return now + std::chrono::round<Duration>(wait * factor);
  };
  Start start{.earliest = at(0.05, 1 / early_caution), .latest = at(0.8, late_caution)};
  if (!start.latest) start.doubt = Doubt::no_end;
  if (!start.earliest) return start;
  start.earliest = std::max(*start.earliest, not_before);
  start.likely = std::max(now + likeliest(waits), *start.earliest);
  return start;
}

// No caution should move a start to before a window that every play has waited for.
Time last_opening(std::span<const scheduler::WindowView> windows, const std::string& queue,
                  Time now, Duration least_wait) {
  Time last = now;
  for (const scheduler::WindowView& window : windows) {
    if (window.open || !window.changes || !contains(window.queues, queue)) continue;
    if (*window.changes - now <= least_wait) last = std::max(last, *window.changes);
  }
  return last;
}

}  // namespace

std::map<WorkloadId, Start> starts_of(const scheduler::Scheduler& scheduler,
                                      const Experience& experience,
                                      std::span<const WorkloadId> waiting,
                                      const std::function<bool()>& is_out_of_time) {
  const Time now = scheduler.now();
  const std::vector<scheduler::Workload> live = scheduler.workloads();
  Durations durations(experience, live, now);
  std::vector<Play> plays;
  while (std::ssize(plays) < most_plays && (plays.empty() || !plays.back().was_cut_short)) {
    plays.push_back(play({scheduler, live, experience.arrivals(), durations}, waiting,
                         static_cast<int>(plays.size()), is_out_of_time));
  }
  // Only early starts are known of a play that was cut short, so it counts only if it is alone.
  if (plays.size() > 1 && plays.back().was_cut_short) plays.pop_back();

  const std::vector<scheduler::WindowView> windows = scheduler.windows();
  std::map<WorkloadId, Start> starts;
  for (const WorkloadId id : waiting) {
    std::vector<Duration> waits;
    for (const Play& one : plays) {
      const auto found = one.starts.find(id);
      waits.push_back(found == one.starts.end() ? Duration::max() : found->second - now);
    }
    std::ranges::sort(waits);
    const auto workload = std::ranges::lower_bound(live, id, {}, &scheduler::Workload::id);
    const std::string queue = workload == live.end() ? "" : workload->request.queue;
    Start& start = starts[id] =
        range_of(now, waits, last_opening(windows, queue, now, waits.front()));
    if (start.likely || !plays.front().was_cut_short) continue;
    start = {.earliest = now + (plays.front().until - now) / 2, .doubt = Doubt::too_much};
  }
  return starts;
}

std::map<WorkloadId, Time> likely_ends(const scheduler::Scheduler& scheduler,
                                       const Experience& experience) {
  const Time now = scheduler.now();
  const std::vector<scheduler::Workload> live = scheduler.workloads();
  Durations durations(experience, live, now);
  std::map<WorkloadId, Time> ends;
  for (const scheduler::Workload& workload : live) {
    if (workload.progress.phase != scheduler::Phase::running) continue;
    const Time started = workload.progress.started;
    if (const auto run =
            durations.draw({workload.request, workload.progress.submitted}, now - started, 0.5))
      ends[workload.id] = started + *run;
  }
  return ends;
}

}  // namespace tenure::forecast
