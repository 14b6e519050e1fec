#pragma once

// What a site has seen: how long like work ran, and what was submitted lately.

#include <deque>
#include <map>

#include "scheduler/request.hpp"

namespace tenure::forecast {

// From the closest likeness to the widest: the same user, the same group, and anyone. All are of
// the same kind.
inline constexpr int likenesses = 3;
std::string likeness_of(const scheduler::Request& request, int level);

struct Run {
  Run(const scheduler::Request& request, Time submitted, Duration length)
      : gpus(request.gpus * request.workers), submitted(submitted), length(length) {}

  MilliGpu gpus;
  Time submitted;
  Duration length;
};

struct Arrival {
  Time at;
  scheduler::Request request;
};

// It keeps only the latest of each likeness, and a week's arrivals. Add both in order of time.
class Experience {
 public:
  void add_run(const scheduler::Request& request, Time submitted, Duration ran);
  void add_arrival(Arrival arrival);

  // Null if there are none.
  [[nodiscard]] const std::deque<Run>* runs_like(const std::string& likeness) const;
  [[nodiscard]] const std::deque<Arrival>& arrivals() const { return arrivals_; }

 private:
  std::map<std::string, std::deque<Run>> runs_;
  std::deque<Arrival> arrivals_;
};

}  // namespace tenure::forecast
