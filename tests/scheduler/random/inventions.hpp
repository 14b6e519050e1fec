#pragma once

// Random sites, requests and changes. They are small, so that rules meet each other often.

#include <cstdint>
#include <random>

#include "scheduler/scheduler.hpp"

namespace tenure::scheduler::testing {

// The standard distributions differ between libraries, and a seed must replay anywhere.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(engine_() % (most - least + 1));
  }
  bool percent(int chance) { return between(1, 100) <= chance; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }
  template <class Range>
  auto& pick(Range& range) {
    return *std::next(range.begin(), static_cast<std::ptrdiff_t>(engine_() % range.size()));
  }

 private:
  std::mt19937_64 engine_;
};

// A few minutes before the plans' windows open or close.
Time start_time();

Site invent_site(Dice& dice);
// Changes a budget, a cap or a pool's lending. The Mins may come to pass capacity.
void change_site(Dice& dice, Site& site);
Request invent_request(Dice& dice, const Site& site, Time now);
// Another size for the same request.
Request resized(Dice& dice, Request request);
Condition change_condition(Dice& dice, Condition condition, const Node& node, Time now);

}  // namespace tenure::scheduler::testing
