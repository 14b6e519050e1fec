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

// How groups compare, until the next start.
class Ranks {
 public:
  Ranks(const State& state, const PoolState& pool, Standing standing);

  // A precedence within `group`, as it counts against other groups' work.
  [[nodiscard]] Precedence between_groups(int group, const Precedence& within) const;

 private:
  [[nodiscard]] int backlog_of(int group) const;
  [[nodiscard]] double score_of(int group) const;

  const PoolState& pool_;
  const Ranking* weights_ = nullptr;  // only borrowers are ranked
  int longest_backlog_ = 1;
};

}  // namespace tenure::scheduler
