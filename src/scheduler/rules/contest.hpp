#pragma once

// Serves the standard lane's work of one standing, best first, for as long as any of it starts.

#include "scheduler/rules/order.hpp"

namespace tenure::scheduler {

// Whether it could start, or evict, if its limits allowed.
bool is_promising(const State& state, const Verdict& verdict);

// One group's promising listings.
struct Contender {
  int group = none;
  std::vector<int> listings;
  std::size_t front = 0;
  Precedence precedence;  // of the front
};

// True when any started or claimed. It stops early after one that may have changed who goes first.
bool hold_contest(State& state, PoolState& pool, Standing standing,
                  std::vector<Contender> contenders);

}  // namespace tenure::scheduler
