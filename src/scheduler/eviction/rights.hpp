#pragma once

// Who may evict whom.

#include <bitset>

#include "scheduler/rules/admission.hpp"

namespace tenure::scheduler {

// Whom waiting work may evict, besides Spot.
struct Rights {
  int account = none;
  bool reclaim = false;
  std::bitset<most_queues> by_priority;  // the queues that it may evict from
  std::bitset<most_queues> at_floor;     // those of them that can spare no GPUs
};

// Whether Spot or a preemptible queue's work runs, without which no borrower can evict.
bool any_exposed_work(const State& state, const PoolState& pool);

// Whether it only lacks room or a loan, and something runs that it might evict.
bool has_rights(const State& state, const Verdict& verdict);

// The rights of work that only lacks room or a loan. Empty when it is plain, without looking for
// victims, that using them would not help.
std::optional<Rights> useful_rights(const State& state, const Verdict& verdict);

// The cause for which these rights allow `victim` to be evicted, taken by itself.
std::optional<Cause> may_evict(const State& state, const Rights& rights, const Work& victim);

// Whether evicting `victim` for this cause must leave its group's Min alone.
inline bool respects_min(const Rights& rights, const Work& victim, Cause cause) {
  return cause == Cause::reclaim || (cause == Cause::priority && victim.account != rights.account);
}

// The rights of allowed work that is not Spot.
Rights rights_of(const State& state, const Verdict& verdict);

}  // namespace tenure::scheduler
