#pragma once

// Searches among a few candidates for the cheapest set to evict.

#include <algorithm>
#include <limits>
#include <ranges>

#include "scheduler/eviction/trial.hpp"

namespace tenure::scheduler {

struct Subset {
  std::vector<Candidate*> members;
  double price = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool found() const { return price < std::numeric_limits<double>::infinity(); }
};

// `fits` must stay true as more are taken; `acceptable` need not.
template <class Fits, class Acceptable>
class SubsetSearch {
 public:
  SubsetSearch(Trial& trial, Fits fits, Acceptable acceptable)
      : trial_(trial), fits_(fits), acceptable_(acceptable), before_(trial.taken().size()) {}

  // The cheapest of `candidates` to take besides what the trial has, which it leaves as it was.
  // With more than about ten that are optional, the best found in a bounded number of steps.
  Subset among(std::vector<Candidate*> candidates) && {
    std::ranges::stable_sort(candidates, {}, &Candidate::price);
    for (Candidate* each : candidates) trial_.take(*each);
    if (fits_()) {
      std::ranges::copy_if(candidates, std::back_inserter(optional_), [&](Candidate* each) {
        const bool spared = spare(*each);
        if (spared) trial_.take(*each);
        return spared;
      });
      // Sparing the dearest first gives a good set at once, and so a bound for the search.
      for (Candidate* each : std::views::reverse(optional_)) spare(*each);
      if (trial_.keeps_floors()) keep_if_better();
      put_back(optional_);
      if (!optional_.empty() && trial_.keeps_floors()) extend(0);
    }
    put_back(candidates);
    return std::move(best_);
  }

 private:
  static constexpr int most_steps = 1024;

  bool spare(Candidate& candidate) {
    trial_.put_back(candidate);
    if (fits_()) return true;
    trial_.take(candidate);
    return false;
  }

  void put_back(std::span<Candidate* const> candidates) {
    for (Candidate* each : candidates) {
      if (each->taken) trial_.put_back(*each);
    }
  }

  [[nodiscard]] double price() const {
    double total = 0;
    for (const Candidate* each : trial_.taken().subspan(before_)) total += each->price;
    return total;
  }

  bool keep_if_better() {
    const double total = price();
    if (total >= best_.price || !fits_() || !acceptable_()) return false;
    const auto members = trial_.taken().subspan(before_);
    best_ = {{members.begin(), members.end()}, total};
    return true;
  }

  void extend(std::size_t from) {
    if (keep_if_better()) return;
    const double so_far = price();
    for (std::size_t i = from; i < optional_.size() && ++steps_ <= most_steps; ++i) {
      Candidate& next = *optional_[i];
      if (so_far + next.price >= best_.price) return;
      if (!trial_.keeps_floors(next)) continue;
      trial_.take(next);
      extend(i + 1);
      trial_.put_back(next);
    }
  }

  Trial& trial_;
  Fits fits_;
  Acceptable acceptable_;
  std::size_t before_;
  std::vector<Candidate*> optional_;  // those without which the rest would still do
  Subset best_;
  int steps_ = 0;
};

}  // namespace tenure::scheduler
