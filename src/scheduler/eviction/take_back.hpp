#pragma once

// The order and pace of the notices that are given on behalf of a group.

#include "scheduler/eviction/plan.hpp"

namespace tenure::scheduler {

// Newest first, except that one which takes its group to Min or below goes last.
std::vector<Victim> in_order_of_notice(const State& state, const PoolState& pool,
                                       std::vector<Victim> victims);

// Gives the notices for reclaim and recall that are due. True if it gave any.
bool give_due_notices(State& state, PoolState& pool);

// Ends each run of paced notices in which no victim awaits its own.
void end_take_backs(const State& state, PoolState& pool);

}  // namespace tenure::scheduler
