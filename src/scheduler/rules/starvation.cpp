#include "scheduler/rules/starvation.hpp"

#include "scheduler/rules/reservation.hpp"

namespace tenure::scheduler {
namespace {

bool is_oversize(const PoolState& pool, const Verdict& verdict) {
  return pool.books[verdict.account].oversize(verdict.bid->charge);
}

bool finds_min_in_use(const PoolState& pool, const Verdict& verdict) {
  return verdict.standing == Standing::borrowing &&
         pool.books[verdict.account].holds({}, verdict.bid->charge);
}

// Finds the oldest work for each hold that is free.
class Candidates {
 public:
  Candidates(State& state, PoolState& pool)
      : state_(state),
        pool_(pool),
        starved_since_(state.now - state.settings(pool).reserve_after) {}

  void consider(const Applicant& applicant, Bid& bid) {
    if (bid.ask.tier != Tier::quota || applicant.ticket.submitted > starved_since_) return;
    const auto is_open = [&](int holder, const std::optional<Verdict>& best) {
      return holder == none && (!best || applicant.ticket < best->applicant.ticket);
    };
    // These only save looking at its line; the verdict decides.
    const Account& account = pool_.books[bid.ask.group];
    const bool for_room = is_open(pool_.holds.reservation, lacks_room);
    const bool for_min = is_open(pool_.holds.own_group, lacks_min) && account.holds({}, bid.charge);
    const bool for_loans = is_open(pool_.holds.borrowers, lacks_loans) &&
                           account.oversize(bid.charge) &&
                           look_for_room(state_, applicant, bid).has_room;
    if (!for_room && !for_min && !for_loans) return;

    const Verdict verdict = judge(state_, applicant);
    if (!verdict.allowed || !verdict.hold) return;
    if (for_room && !verdict.has_room && !waits_for_maintenance(state_, verdict))
      lacks_room = verdict;
    if (for_min && finds_min_in_use(pool_, verdict)) lacks_min = verdict;
    if (for_loans && verdict.has_room && is_oversize(pool_, verdict) &&
        finds_loans_taken(verdict)) {
      lacks_loans = verdict;
    }
  }

  std::optional<Verdict> lacks_room;
  std::optional<Verdict> lacks_min;
  std::optional<Verdict> lacks_loans;

 private:
  bool finds_loans_taken(const Verdict& verdict) {
    if (verdict.funding == Books::Funding::found) return false;
    if (!without_borrowers_) without_borrowers_ = pool_.books.without_borrowers();
    return without_borrowers_->funding(verdict.account, verdict.bid->charge,
                                       verdict.bid->ask.takes_loans) == Books::Funding::found;
  }

  State& state_;
  PoolState& pool_;
  Time starved_since_;
  std::optional<Books> without_borrowers_;
};

void drop_lapsed(State& state, PoolState& pool) {
  Holds& holds = pool.holds;
  const auto verdict_on = [&](int slot) { return judge(state, applicant_of(state.works[slot])); };
  for (const auto& [holder, oversize] :
       {std::pair(&holds.own_group, false), {&holds.borrowers, true}}) {
    if (*holder == none) continue;
    const Verdict verdict = verdict_on(*holder);
    if (!verdict.allowed || is_oversize(pool, verdict) != oversize) *holder = none;
  }
  if (holds.reservation == none) return;
  const Verdict verdict = verdict_on(holds.reservation);
  const bool lasts = verdict.allowed && (!verdict.has_room || !verdict.hold);
  if (!lasts || !renew_reservation(state, pool, verdict)) {
    holds.reservation = none;
    pool.fleet.reserve({});
  }
}

void assign_free_holds(State& state, PoolState& pool) {
  Candidates oldest(state, pool);
  for (const auto& [order, slot] : pool.express) {
    const Work& work = state.works[slot];
    for (Option& option : state.lines[work.line].options)
      oldest.consider(applicant_of(work), option);
  }
  Holds& holds = pool.holds;
  const bool only_oversize = holds.reservation != none && holds.own_group != none;
  for (const int group : pool.waiting_groups) {
    Backlog& backlog = pool.backlogs[group];
    if (only_oversize && (holds.borrowers != none || !pool.books[group].oversize(backlog.largest)))
      continue;
    const int listed = backlog.listings.size();
    for (int index = 0; index < listed; ++index) {
      Listing& listing = backlog.listings[index];
      if (listing.first.work != none) oldest.consider(first_in(listing), listing.bid);
    }
  }
  if (oldest.lacks_min) holds.own_group = oldest.lacks_min->applicant.ticket.work;
  if (oldest.lacks_loans) holds.borrowers = oldest.lacks_loans->applicant.ticket.work;
  if (oldest.lacks_room && renew_reservation(state, pool, *oldest.lacks_room)) {
    holds.reservation = oldest.lacks_room->applicant.ticket.work;
  }
}

}  // namespace

void review_starvation(State& state, PoolState& pool) {
  // A new hold may stop the holder of the reservation, which then lapses.
  for (bool again = true; again;) {
    drop_lapsed(state, pool);
    const Holds before = pool.holds;
    assign_free_holds(state, pool);
    again = pool.holds.own_group != before.own_group || pool.holds.borrowers != before.borrowers;
  }
}

}  // namespace tenure::scheduler
