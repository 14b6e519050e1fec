#pragma once

// The steps of a workload's life. Each keeps the fleet, the books and the meters in step.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Makes it live, and puts it in its line. This may move every other Work and Line.
Work& admit(State& state, Work work);
// Gives live work that does not wait another request, in the same pool if it has berths.
void change_request(State& state, Work& work, std::shared_ptr<const Request> request);

// Where work is to be, and on whose account.
struct Lease {
  std::vector<Berth> berths;
  Resources charge;
  int account = none;
  bool guaranteed = false;
};

// Waiting work starts, or claims.
void start(State& state, Work& work, Lease lease);
void hold(State& state, Work& work, Lease lease);
// Claiming work starts.
void start_claimed(State& state, Work& work, std::vector<Berth> berths);
// Restored work that claims, runs or leaves takes its place again.
void reinstate(State& state, Work& work);

// Running work is chosen as a victim, or no longer is when `claimant` is none.
void set_claimant(State& state, Work& work, int claimant);
void give_notice(State& state, Work& work, Cause cause);
// Work that claims, runs or leaves gives up all that it has. It does not wait yet.
void vacate(State& state, Work& work, bool killed);
// Work under notice has gone, and waits again or ends as its notice and tier say.
void depart(State& state, Work& work, bool killed, bool with_its_node = false);
// Forgets work that has no berths and does not wait, and reports how it ended.
void conclude(State& state, Work& work, Phase phase, std::string failure = {});
// Forgets it, as if it had never been admitted.
void forget(State& state, Work& work);

}  // namespace tenure::scheduler
