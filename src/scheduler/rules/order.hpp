#pragma once

// Who goes first in the standard lane, among work of the same standing.

#include "scheduler/rules/admission.hpp"

namespace tenure::scheduler {

// The lesser goes first.
struct Precedence {
  int lowness = 0;                       // its queue's priority, negated
  double rank = 0;                       // its group's score, negated
  bool leaves_min_to_long_work = false;  // only within a group
  bool poor_match = false;
  MilliGpu held_by_user;  // only within a group
  std::int64_t arrival = 0;
  int option = 0;

  friend auto operator<=>(const Precedence&, const Precedence&) = default;
};

// Within its group. `min_contested` when the group's waiting work cannot all be within Min.
Precedence precedence_of(const State& state, const Bid& bid, std::int64_t arrival,
                         bool min_contested);

// How much quota work a group has waiting.
int backlog_of(const PoolState& pool, int group);

// A precedence within `group`, as it counts against other groups' work of the same standing.
// `longest_backlog` is that of the groups that compete.
Precedence between_groups(const State& state, const PoolState& pool, int group, Standing standing,
                          const Precedence& within, int longest_backlog);

}  // namespace tenure::scheduler
