#include "scheduler/rules/lanes.hpp"

#include <algorithm>

#include "scheduler/eviction/claims.hpp"
#include "scheduler/fleet/placement.hpp"
#include "scheduler/lifecycle.hpp"
#include "scheduler/rules/contest.hpp"

namespace tenure::scheduler {
namespace {

// False when it is plain that none of a group's waiting work has this standing.
bool may_have(const PoolState& pool, int group, Standing standing) {
  const Backlog& backlog = pool.backlogs[group];
  if (standing == Standing::spot) return backlog.spot > 0;
  if (standing == Standing::borrowing || backlog.workspace_account != none) return true;
  const Account& account = pool.books[group];
  return account.counted(backlog.smallest).fits_in(excess(account.min, account.use));
}

bool is_funded(const PoolState& pool, const Bid& bid) {
  const int account = account_for(pool, pool.books, bid.ask, bid.charge);
  return pool.books.funding(account, bid.charge, bid.ask.takes_loans) == Books::Funding::found;
}

// The listings of this standing that have room and funding, or the right to evict for them.
std::vector<Contender> gather(State& state, PoolState& pool, Standing standing) {
  const bool may_evict = standing == Standing::within_min || any_exposed_work(state, pool);
  std::vector<Contender> contenders;
  for (const int group : pool.waiting_groups) {
    if (!may_have(pool, group, standing)) continue;
    Slots<Listing>& listings = pool.backlogs[group].listings;
    for (int index = 0; index < listings.size(); ++index) {
      Listing& listing = listings[index];
      if (listing.first.work == none || standing_of(pool, listing.bid) != standing) continue;
      // Finding room for many workers takes far longer than finding that there is no loan.
      if (!may_evict && standing == Standing::borrowing && !is_funded(pool, listing.bid)) continue;
      Verdict verdict = look_for_room(state, first_in(listing), listing.bid);
      if (!verdict.has_room && !may_evict) continue;
      find_hold(state, verdict);
      if (verdict.hold && !has_rights(state, verdict)) continue;
      if (contenders.empty() || contenders.back().group != group) contenders.push_back({group});
      contenders.back().listings.push_back(index);
    }
  }
  return contenders;
}

// Forgets the groups that have nothing waiting any more, so that they cost a cycle nothing.
void clear_drained_backlogs(PoolState& pool) {
  std::erase_if(pool.waiting_groups, [&](int group) {
    Backlog& backlog = pool.backlogs[group];
    if (!backlog.listings.all_free()) return false;
    backlog.listings = {};
    backlog.smallest = Resources::unlimited();
    backlog.largest = {};
    return true;
  });
}

// The holder of the reservation goes ahead of all others of its standing.
bool serve_standing(State& state, PoolState& pool, Standing standing) {
  if (pool.holds.reservation != none) {
    const Verdict verdict = judge(state, applicant_of(state.works[pool.holds.reservation]));
    if (verdict.standing == standing && serve(state, pool, verdict)) return true;
  }
  return hold_contest(state, pool, standing, gather(state, pool, standing));
}

// Serves, ahead of a borrowing express entry, what it may not hold up: other groups' work within
// Min.
bool serve_others_min(State& state, PoolState& pool, const Ranked& entry) {
  pool.head.borrowing = entry.second;
  const std::vector<Ranked> later(pool.express.upper_bound(entry), pool.express.end());
  const auto is_served = [&](const Ranked& each) {
    return serve(state, pool, applicant_of(state.works[each.second]));
  };
  const bool served =
      std::ranges::any_of(later, is_served) || serve_standing(state, pool, Standing::within_min);
  pool.head.borrowing = none;
  return served;
}

}  // namespace

bool serve(State& state, PoolState& pool, const Verdict& verdict) {
  if (!verdict.hold) {
    auto berths = place(pool.mix, verdict.search, open_vacancies(pool.fleet, verdict.search));
    start(state, state.works[verdict.applicant.ticket.work],
          {std::move(berths).value(), verdict.bid->charge, verdict.account,
           verdict.standing == Standing::within_min});
  } else if (auto plan = plan_eviction(state, verdict)) {
    claim(state, verdict, *std::move(plan));
  } else {
    return false;
  }
  settle(state, pool);
  return true;
}

bool serve(State& state, PoolState& pool, const Applicant& applicant) {
  const Verdict closest = judge(state, applicant);
  if (closest.bid == nullptr) return false;
  if (serve(state, pool, closest)) return true;
  for (int option = closest.bid->option + 1;
       option < std::ssize(state.lines[applicant.line].options); ++option) {
    if (serve(state, pool, judge(state, applicant, option))) return true;
  }
  return false;
}

bool serve_express_lane(State& state, PoolState& pool) {
  pool.head = {};
  bool served = false;
  for (auto next = pool.express.begin();
       next != pool.express.end() && pool.head.within_min == none;) {
    const Ranked entry = *next;
    const Applicant applicant = applicant_of(state.works[entry.second]);
    const Verdict verdict = judge(state, applicant);
    if (verdict.standing == Standing::borrowing && is_promising(state, verdict) &&
        serve_others_min(state, pool, entry)) {
      return true;
    }
    if (serve(state, pool, applicant)) {
      served = true;
    } else if (verdict.hold->rule == Rule::room && !waits_for_maintenance(state, verdict)) {
      const bool within_min = verdict.standing == Standing::within_min;
      (within_min ? pool.head.within_min : pool.head.borrowing) = entry.second;
    }
    next = pool.express.upper_bound(entry);
  }
  return served;
}

bool serve_standard_lane(State& state, PoolState& pool) {
  clear_drained_backlogs(pool);
  // Once work has taken the Min, some of what was within it is borrowing, so all is judged again.
  return serve_standing(state, pool, Standing::within_min) ||
         serve_standing(state, pool, Standing::borrowing) ||
         serve_standing(state, pool, Standing::spot);
}

}  // namespace tenure::scheduler
