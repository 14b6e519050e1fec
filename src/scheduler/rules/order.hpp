#pragma once

// Who goes first in the standard lane, among work of the same standing.

#include "scheduler/rules/admission.hpp"

namespace tenure::scheduler {

// A waiting workload and one way to start it.
struct Entry {
  int line = none;
  int option = 0;
};

// The lesser goes first.
struct Precedence {
  int lowness = 0;  // its queue's priority, negated
  double rank = 0;  // its group's, negated
  // These two count only within a group.
  bool leaves_min_to_long_work = false;
  bool poor_match = false;
  MilliGpu held_by_user;
  std::int64_t arrival = 0;
  int option = 0;

  friend auto operator<=>(const Precedence&, const Precedence&) = default;

  [[nodiscard]] Precedence between_groups(double score) const {
    return {.lowness = lowness, .rank = -score, .poor_match = poor_match, .arrival = arrival};
  }
};

// Within its group. `min_contested` when the group's waiting work cannot all be within Min.
Precedence precedence_of(const State& state, const Entry& entry, std::int64_t arrival,
                         bool min_contested);

int backlog_of(const PoolState& pool, int group);

// A group's score among borrowers, of whom the one with most waiting has `longest_backlog`.
double score_of(const State& state, const PoolState& pool, int group, int longest_backlog);

}  // namespace tenure::scheduler
