#pragma once

#include <span>
#include <unordered_map>

#include "forecast/experience.hpp"
#include "scheduler/records.hpp"

namespace tenure::forecast {

struct Work {
  const scheduler::Request& request;
  Time submitted;
};

// How long work will run. Ended runs alone would make all seem short, since the long ones are still
// going, so those that run count too, as lasting at least so long (the Kaplan-Meier estimate).
class Durations {
 public:
  // `experience` must outlive it.
  Durations(const Experience& experience, std::span<const scheduler::Workload> live, Time now);

  // The whole run that the part `chance` (0 to 1) of like work outlasts, among that which has run
  // for `so_far`. Empty if nothing says that it will end.
  std::optional<Duration> draw(const Work& work, Duration so_far, double chance);

  // How many runs of its own batch have ended, or the equal of that in less like ones.
  double evidence_on(const Work& work);

 private:
  struct Point {
    double seconds = 0;
    double outlasting = 1;
  };
  struct Curve {
    std::vector<Point> points;
    double evidence = 0;
  };
  struct Seen : Run {
    bool has_ended = false;
  };
  struct Kin {
    std::vector<Seen> runs;                             // shortest first, once there is a curve
    std::map<std::pair<MilliGpu, Time>, Curve> curves;  // by size and batch
  };

  const Curve& curve_of(const Work& work, int level);
  std::optional<double> from_like_work(const Work& work, double so_far, double chance);

  const Experience* experience_;
  std::unordered_map<std::string, Kin> kin_;  // by likeness
};

}  // namespace tenure::forecast
