#include "scheduler/rules/starvation.hpp"

#include "scheduler/rules/reservation.hpp"

namespace tenure::scheduler {
namespace {

const Resources& charge_of(const State& state, const Verdict& verdict) {
  return state.lines[verdict.applicant.line].options[verdict.option].charge;
}

bool is_oversize(const State& state, const PoolState& pool, const Verdict& verdict) {
  return pool.books[verdict.account].oversize(charge_of(state, verdict));
}

bool finds_min_in_use(const State& state, const PoolState& pool, const Verdict& verdict) {
  return verdict.standing == Standing::borrowing &&
         pool.books[verdict.account].holds({}, charge_of(state, verdict));
}

// Finds the oldest work for each hold that is free.
class Candidates {
 public:
  Candidates(State& state, PoolState& pool) : state_(state), pool_(pool) {}

  void consider(const Applicant& applicant) {
    const Line& line = state_.lines[applicant.line];
    if (line.ask.tier != Tier::quota) return;
    const Time starves = applicant.ticket.submitted + state_.settings(pool_).reserve_after;
    if (starves > state_.now) {
      pool_.next_starving = std::min(pool_.next_starving.value_or(starves), starves);
      return;
    }
    if (line.options.empty()) return;
    const auto is_open = [&](int holder, const std::optional<Verdict>& best) {
      return holder == none && (!best || applicant.ticket < best->applicant.ticket);
    };
    const Account& account = pool_.books[line.ask.group];
    const bool for_room = is_open(pool_.holds.reservation, lacks_room);
    const bool for_min =
        is_open(pool_.holds.own_group, lacks_min) && !account.oversize(line.options.front().charge);
    const bool for_loans =
        is_open(pool_.holds.borrowers, lacks_loans) && account.oversize(line.options.back().charge);
    if (!for_room && !for_min && !for_loans) return;

    const Verdict verdict = judge(state_, applicant);
    if (!verdict.allowed || !verdict.hold) return;
    if (for_room && !verdict.has_room && !waits_for_maintenance(state_, verdict))
      lacks_room = verdict;
    if (for_min && finds_min_in_use(state_, pool_, verdict)) lacks_min = verdict;
    if (for_loans && verdict.has_room && is_oversize(state_, pool_, verdict) &&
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
    const bool takes_loans = state_.lines[verdict.applicant.line].ask.takes_loans;
    return without_borrowers_->funding(verdict.account, charge_of(state_, verdict), takes_loans) ==
           Books::Funding::found;
  }

  State& state_;
  PoolState& pool_;
  std::optional<Books> without_borrowers_;
};

void drop_lapsed(State& state, PoolState& pool) {
  Holds& holds = pool.holds;
  const auto verdict_on = [&](int slot) { return judge(state, applicant_of(state.works[slot])); };
  for (const auto& [holder, oversize] :
       {std::pair(&holds.own_group, false), {&holds.borrowers, true}}) {
    if (*holder == none) continue;
    const Verdict verdict = verdict_on(*holder);
    if (!verdict.allowed || is_oversize(state, pool, verdict) != oversize) *holder = none;
  }
  if (holds.reservation == none) return;
  const Verdict verdict = verdict_on(holds.reservation);
  const bool lasts = verdict.allowed && (!verdict.has_room || !verdict.hold);
  if (!lasts || !renew_reservation(state, pool, verdict)) {
    holds.reservation = none;
    pool.fleet.reserve({});
  }
}

}  // namespace

void review_starvation(State& state, PoolState& pool) {
  drop_lapsed(state, pool);
  pool.next_starving.reset();
  Candidates oldest(state, pool);
  for (const auto& [order, slot] : pool.express) oldest.consider(applicant_of(state.works[slot]));
  for (const Backlog& backlog : pool.backlogs) {
    for (const int line : backlog.lines) {
      if (state.lines[line].first.work != none) oldest.consider(first_in(state, line));
    }
  }
  Holds& holds = pool.holds;
  if (oldest.lacks_min) holds.own_group = oldest.lacks_min->applicant.ticket.work;
  if (oldest.lacks_loans) holds.borrowers = oldest.lacks_loans->applicant.ticket.work;
  if (oldest.lacks_room && renew_reservation(state, pool, *oldest.lacks_room)) {
    holds.reservation = oldest.lacks_room->applicant.ticket.work;
  }
}

}  // namespace tenure::scheduler
