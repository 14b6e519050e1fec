#pragma once

#include "scheduler/eviction/rights.hpp"

namespace tenure::scheduler {

struct Victim {
  int work = none;
  Cause cause = Cause::reclaim;
};

struct EvictionPlan {
  std::vector<Victim> victims;  // none when those who already leave make room enough
  std::vector<Berth> berths;
  bool guaranteed = false;
};

// Chooses victims and a placement together, so nobody is evicted for work that would not fit, and
// no victim could be spared. Empty when it finds no set of evictions that would do.
std::optional<EvictionPlan> plan_eviction(const State& state, const Verdict& verdict);

}  // namespace tenure::scheduler
