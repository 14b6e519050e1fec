#include "forecast/durations.hpp"

#include <algorithm>
#include <cmath>

namespace tenure::forecast {
namespace {

constexpr double longest = 365.0 * 86'400;
// Beside 1 for a run of the same size and batch.
constexpr double weight_of_other_sizes = 0.1;
constexpr double weight_of_the_unseen = 0.003;
constexpr double spread_of_expectations = 0.25;

double in_seconds(Duration time) { return static_cast<double>(time.count()); }

using Batches = std::chrono::duration<std::int64_t, std::ratio<600>>;

// What a user submits at one time, in one size, tends to run equally long.
double weight_of(const Run& run, MilliGpu gpus, Time submitted) {
  const double apart = in_seconds(std::chrono::abs(run.submitted - submitted));
  return (run.gpus == gpus ? 1 : weight_of_other_sizes) / (1 + apart / in_seconds(Batches{1}));
}

}  // namespace

Durations::Durations(const Experience& experience, std::span<const scheduler::Workload> live,
                     Time now)
    : experience_(&experience) {
  for (const scheduler::Workload& workload : live) {
    if (workload.progress.phase != scheduler::Phase::running) continue;
    for (int level = 0; level < likenesses; ++level) {
      kin_[likeness_of(workload.request, level)].runs.push_back(
          {{workload.request, workload.progress.submitted, now - workload.progress.started}});
    }
  }
}

const Durations::Curve& Durations::curve_of(const Work& work, int level) {
  const std::string likeness = likeness_of(work.request, level);
  Kin& kin = kin_[likeness];
  if (const std::deque<Run>* ended = experience_->runs_like(likeness);
      ended != nullptr && kin.curves.empty()) {
    for (const Run& run : *ended) kin.runs.push_back({run, true});
    std::ranges::sort(kin.runs, {}, &Seen::length);
  }
  const bool is_own = level == 0;
  const MilliGpu gpus = is_own ? work.request.gpus * work.request.workers : MilliGpu{};
  const Time batch = is_own ? Time(std::chrono::round<Batches>(work.submitted)) : Time{};
  const auto [place, is_new] = kin.curves.try_emplace({gpus, batch});
  Curve& curve = place->second;
  if (!is_new) return curve;

  // A little is taken to outlast them all, so that a few short runs rule out no long one.
  double left = is_own ? weight_of_the_unseen : 1;
  std::vector<double> weights;
  for (const Seen& run : kin.runs)
    left += weights.emplace_back(is_own ? weight_of(run, gpus, batch) : 1);
  double outlasting = 1;
  for (std::size_t i = 0; i < weights.size(); left -= weights[i++]) {
    if (!kin.runs[i].has_ended) continue;
    curve.points.push_back({in_seconds(kin.runs[i].length), outlasting *= 1 - weights[i] / left});
    curve.evidence += weights[i];
  }
  return curve;
}

double Durations::evidence_on(const Work& work) { return curve_of(work, 0).evidence; }

// What outlasts all the runs of one likeness is left to the next.
std::optional<double> Durations::from_like_work(const Work& work, double so_far, double chance) {
  bool any_has_ended = false;
  for (int level = 0; level < likenesses; ++level) {
    const std::vector<Point>& curve = curve_of(work, level).points;
    any_has_ended |= !curve.empty();
    const auto first = std::ranges::upper_bound(curve, so_far, {}, &Point::seconds);
    if (first == curve.end()) continue;
    const double goal = chance * (first == curve.begin() ? 1 : std::prev(first)->outlasting);
    const auto found =
        std::ranges::lower_bound(first, curve.end(), goal, std::greater{}, &Point::outlasting);
    if (found != curve.end()) return found->seconds;
    chance = goal / curve.back().outlasting;
    so_far = curve.back().seconds;
  }
  if (!any_has_ended) return std::nullopt;
  // Past all experience, half of what has run so long runs as long again.
  return std::max(so_far, 1.0) / chance;
}

std::optional<Duration> Durations::draw(const Work& work, Duration so_far, double chance) {
  const scheduler::Request& request = work.request;
  std::optional<double> seconds;
  if (request.expected_run > so_far) {
    seconds =
        in_seconds(*request.expected_run) * std::pow((1 - chance) / chance, spread_of_expectations);
  } else {
    seconds = from_like_work(work, in_seconds(so_far), chance);
  }
  if (!seconds) return request.time_limit;
  const Duration run{static_cast<std::int64_t>(std::min(*seconds, longest))};
  return std::min(std::max(run, so_far + Duration{1}),
                  request.time_limit.value_or(Duration::max()));
}

}  // namespace tenure::forecast
