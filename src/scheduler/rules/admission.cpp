#include "scheduler/rules/admission.hpp"

namespace tenure::scheduler {
namespace {

std::optional<Hold> behind_express_head(const State& state, const PoolState& pool,
                                        const Verdict& verdict, const Traits& ask) {
  const std::int64_t own = verdict.applicant.express;
  const auto is_ahead = [&](int head) {
    return head != none && (own == 0 || state.works[head].progress.express < own);
  };
  if (const int head = pool.head.borrowing; is_ahead(head)) {
    const bool spared = verdict.standing == Standing::within_min &&
                        ask.group != state.ask_of(state.works[head]).group;
    if (!spared) return Hold{Rule::express_lane, head};
  }
  if (is_ahead(pool.head.within_min)) return Hold{Rule::express_lane, pool.head.within_min};
  return std::nullopt;
}

std::optional<Hold> behind_starving(const State& state, const PoolState& pool,
                                    const Verdict& verdict, const Traits& ask) {
  if (verdict.applicant.express != 0 || verdict.standing == Standing::spot) return std::nullopt;
  const auto is_older = [&](int holder) {
    return holder != none &&
           state.works[holder].progress.arrival < verdict.applicant.ticket.arrival;
  };
  if (const int holder = pool.holds.own_group;
      is_older(holder) && ask.tier == Tier::quota &&
      ask.group == state.ask_of(state.works[holder]).group) {
    return Hold{Rule::older_in_group, holder};
  }
  if (is_older(pool.holds.borrowers) && verdict.standing == Standing::borrowing) {
    return Hold{Rule::older_borrower, pool.holds.borrowers};
  }
  return std::nullopt;
}

bool would_take_a_loan(const Books& books, const Verdict& verdict) {
  return verdict.standing == Standing::borrowing && verdict.bid->ask.takes_loans &&
         !books[verdict.account].to_borrow(verdict.bid->charge).fits_in(books.commons_free());
}

int closeness(const Verdict& verdict) {
  if (!verdict.hold) return 4;
  if (verdict.allowed) return verdict.only_lacks() ? 3 : 2;
  return verdict.hold->rule == Rule::too_big ? 0 : 1;
}

}  // namespace

Verdict judge(State& state, const Applicant& applicant, int option) {
  Line& line = state.lines[applicant.line];
  if (const auto hold = barred(state, line, line.options[option])) {
    return {.applicant = applicant, .bid = &line.options[option], .hold = hold};
  }
  return appraise(state, applicant, line.options[option]);
}

Verdict appraise(const State& state, const Applicant& applicant, Bid& bid) {
  Verdict verdict = look_for_room(state, applicant, bid);
  find_hold(state, verdict);
  return verdict;
}

Verdict look_for_room(const State& state, const Applicant& applicant, Bid& bid) {
  const Traits& ask = bid.ask;
  const PoolState& pool = state.pools[ask.pool];
  Verdict verdict{.applicant = applicant,
                  .bid = &bid,
                  .allowed = true,
                  .account = account_for(pool, pool.books, ask, bid.charge),
                  .standing = standing_of(pool, bid),
                  .search = {.need = &bid.need, .workers = ask.workers}};
  Search& search = verdict.search;
  search.alone = !pool.fleet.groups_share_cards() || would_take_a_loan(pool.books, verdict);
  if (ask.time_limit) search.ends = state.now + *ask.time_limit;
  search.passes_reservation =
      passes_reservation(pool.holds, applicant, verdict.standing, search.ends);
  verdict.has_room = bid.room[search.alone ? 1 : 0].enough(
      pool.fleet, search, [&](int node) { return search.open_on(pool.fleet, node); });
  return verdict;
}

void find_hold(const State& state, Verdict& verdict) {
  const Traits& ask = verdict.bid->ask;
  const PoolState& pool = state.pools[ask.pool];
  if (verdict.standing == Standing::borrowing) {
    verdict.funding = pool.books.funding(verdict.account, verdict.bid->charge, ask.takes_loans);
  }
  verdict.hold = behind_express_head(state, pool, verdict, ask);
  if (!verdict.hold) verdict.hold = behind_starving(state, pool, verdict, ask);
  if (verdict.hold) return;
  if (!verdict.has_room) {
    verdict.hold = Hold{Rule::room};
  } else if (verdict.funding != Books::Funding::found) {
    verdict.hold =
        Hold{verdict.funding == Books::Funding::lacks_loan ? Rule::loan : Rule::own_loans};
  }
}

Verdict judge(State& state, const Applicant& applicant) {
  const auto options = std::ssize(state.lines[applicant.line].options);
  if (options == 0) return {.applicant = applicant, .hold = Hold{Rule::not_allowed}};
  Verdict closest = judge(state, applicant, 0);
  for (int option = 1; option < options && closest.hold; ++option) {
    const Verdict verdict = judge(state, applicant, option);
    if (closeness(verdict) > closeness(closest)) closest = verdict;
  }
  return closest;
}

bool passes_reservation(const Holds& holds, const Applicant& applicant, Standing standing,
                        std::optional<Time> ends) {
  const bool ends_first =
      ends && holds.reserved_until != Time::max() && ends <= holds.reserved_until;
  return applicant.ticket.work == holds.reservation || applicant.express != 0 ||
         standing == Standing::spot || ends_first ||
         (standing == Standing::within_min && holds.reserved_for_borrower);
}

bool waits_for_maintenance(const State& state, const Verdict& verdict) {
  const PoolState& pool = state.pools[verdict.bid->ask.pool];
  if (verdict.has_room || !verdict.search.ends || !pool.service_changes) return false;
  Search search = verdict.search;
  search.passes_reservation = true;
  int workers = 0;
  for (int node = 0; node < pool.fleet.size() && workers < search.workers; ++node) {
    if (search.may_use(pool.fleet, node)) workers += search.workers_in(pool.fleet[node].whole);
  }
  return workers < search.workers;
}

}  // namespace tenure::scheduler
