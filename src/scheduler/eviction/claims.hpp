#pragma once

// A claim holds room for a workload while its victims leave.

#include "scheduler/eviction/plan.hpp"

namespace tenure::scheduler {

// Carries out a plan. Victims that are not paced get their notice at once.
void claim(State& state, const Verdict& verdict, EvictionPlan plan);

// When the room that a provisional claim counts on has come, lets all such claimants wait again, so
// that the lanes give it out in their own order.
void reopen_provisional_claims(State& state, PoolState& pool);

// Starts each claimant that has room, where it was held or anywhere else. True if any started.
bool start_claimants(State& state, PoolState& pool);

// Ends a claim, and spares the victims that have had no notice. The claimant does not wait yet.
void withdraw_claim(State& state, Work& claimant);

// After a change of limits, Mins or nodes: lets the claims that no longer stand wait again.
void review_claims(State& state, PoolState& pool);

// Balances the books, and lets claimants whose victims that spared choose again.
void settle(State& state, PoolState& pool);

}  // namespace tenure::scheduler
