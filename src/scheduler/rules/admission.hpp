#pragma once

// The one place that says whether waiting work can start, and if not, which rule holds it. The
// lanes act on its verdict, and the explanations put the same verdict into words.

#include "scheduler/rules/limits.hpp"
#include "scheduler/state.hpp"

namespace tenure::scheduler {

// In the order that the standard lane serves them.
enum class Standing : std::uint8_t { within_min, borrowing, spot };

inline Standing standing_of(const PoolState& pool, const Bid& bid) {
  const int account = account_for(pool, pool.books, bid.ask, bid.charge);
  if (account == none) return Standing::spot;
  return pool.books[account].within_min(bid.charge) ? Standing::within_min : Standing::borrowing;
}

// Waiting work, as far as it is judged.
struct Applicant {
  int line = none;
  Ticket ticket;
  std::int64_t express = 0;
};

inline Applicant applicant_of(const Work& work) {
  const Progress& progress = work.progress;
  return {work.line, {progress.arrival, progress.submitted, work.slot}, progress.express};
}

inline Applicant first_in(const Listing& listing) { return {listing.line, listing.first}; }

struct Verdict {
  Applicant applicant;
  Bid* bid = nullptr;        // null when its line has no options
  std::optional<Hold> hold;  // empty when it can start now
  // The rest is known unless a limit holds it.
  bool allowed = false;
  int account = none;
  Standing standing = Standing::borrowing;
  Search search;
  bool has_room = false;
  Books::Funding funding = Books::Funding::found;

  // Only room, the commons or loans are lacking, which evictions might supply.
  [[nodiscard]] bool only_lacks() const {
    return hold &&
           (hold->rule == Rule::room || hold->rule == Rule::loan || hold->rule == Rule::own_loans);
  }
};

// These change nothing in `state` but what it remembers of earlier searches.
Verdict judge(State& state, const Applicant& applicant, int option);
// As if no limit held it. This part needs nothing of its line, so it is quick.
Verdict appraise(const State& state, const Applicant& applicant, Bid& bid);
// The two halves of that. The first finds its standing and room, which is where most work stops.
Verdict look_for_room(const State& state, const Applicant& applicant, Bid& bid);
void find_hold(const State& state, Verdict& verdict);
// For the option that comes closest to starting.
Verdict judge(State& state, const Applicant& applicant);

// Whether work may use the reserved nodes. `ends` is by its time limit.
bool passes_reservation(const Holds& holds, const Applicant& applicant, Standing standing,
                        std::optional<Time> ends);

// Whether it lacks room only because its time limit runs into maintenance. This looks at every
// node.
bool waits_for_maintenance(const State& state, const Verdict& verdict);

}  // namespace tenure::scheduler
