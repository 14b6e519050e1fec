#include "forecast/experience.hpp"

#include <array>

namespace tenure::forecast {
namespace {

constexpr std::array<std::size_t, likenesses> most_runs{300, 300, 3000};
constexpr std::size_t most_arrivals = 20'000;
constexpr std::chrono::days remembered{7};

}  // namespace

std::string likeness_of(const scheduler::Request& request, int level) {
  std::string key = std::to_string(std::to_underlying(request.kind));
  if (level <= 1) key += "/" + request.group;
  if (level == 0) key += "/" + request.user;
  return key;
}

void Experience::add_run(const scheduler::Request& request, Time submitted, Duration ran) {
  for (int level = 0; level < likenesses; ++level) {
    std::deque<Run>& runs = runs_[likeness_of(request, level)];
    runs.emplace_back(request, submitted, ran);
    if (runs.size() > most_runs.at(level)) runs.pop_front();
  }
}

void Experience::add_arrival(Arrival arrival) {
  arrivals_.push_back(std::move(arrival));
  while (arrivals_.size() > most_arrivals ||
         arrivals_.front().at < arrivals_.back().at - remembered) {
    arrivals_.pop_front();
  }
}

const std::deque<Run>* Experience::runs_like(const std::string& likeness) const {
  const auto found = runs_.find(likeness);
  return found == runs_.end() ? nullptr : &found->second;
}

}  // namespace tenure::forecast
