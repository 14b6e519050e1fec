#include "scheduler/budgets/backing.hpp"

#include <algorithm>

#include "scheduler/tenancy.hpp"

namespace tenure::scheduler {
namespace {

constexpr std::size_t loans_remembered = 20;

Ranked rank_of(const Work& work) { return {work.progress.start_order, work.slot}; }

void add_above(State& state, Work& work, const Resources& change) {
  state.pool_of(work).books.change(work.account, [&](Account& it) { it.above += change; });
  state.touch(work);
}

void count_loan(State& state, Work& work, int lender, const Resources& change) {
  state.pool_of(work).books.change(lender, [&](Account& it) { it.lent += change; });
  add_above(state, work, change);
}

void count_use(Books& books, const Work& work, int sign) {
  books.change(work.account, [&](Account& account) {
    const Resources counted = account.counted(work.charge) * sign;
    account.use += counted;
    if (work.progress.guaranteed) account.guaranteed += counted;
  });
}

void enter(PoolState& pool, const Work& work) {
  count_use(pool.books, work, 1);
  if (!work.progress.guaranteed) pool.tabs[work.account].borrowers.insert(rank_of(work));
}

void close(State& state, Loan& loan, LoanEnd ending) {
  loan.end = state.now;
  loan.ending = ending;
  state.changes.loans.push_back(loan);
}

Loan new_loan(State& state, const Work& work, const Tab& lender, const Resources& amount) {
  const Request& request = *work.request;
  const auto run = request.time_limit ? request.time_limit : request.expected_run;
  return {.id = {++state.last_loan.value},
          .pool = request.pool,
          .lender = state.site().groups[lender.group].name,
          .borrower = request.group,
          .workload = work.id,
          .gpus = amount.gpus,
          .cpus = amount.cpus,
          .memory = amount.memory,
          .from_workspaces = lender.for_workspaces,
          .start = state.now,
          .expected_return = run ? std::optional(work.progress.started + *run) : std::nullopt};
}

// The lender with most to offer of the first resource that is wanted and on offer.
int best_lender(const Books& books, const Work& work) {
  const Resources& wanted = work.progress.unbacked;
  const Resources asked{wanted.gpus ? MilliGpu::unlimited() : MilliGpu{},
                        wanted.cpus ? MilliCpu::unlimited() : MilliCpu{},
                        wanted.memory ? Bytes::unlimited() : Bytes{}};
  int best = none;
  Resources best_offer;
  for (int lender = 0; lender < books.size(); ++lender) {
    if (lender == work.account) continue;
    const Resources offer = least(books[lender].offer(loan_of(work, lender)), asked);
    if (offer > best_offer) std::tie(best, best_offer) = std::pair(lender, offer);
  }
  return best;
}

}  // namespace

Resources backing_of(const Work& work) {
  Resources total = work.progress.commons + work.progress.unbacked;
  for (std::size_t i = 0; i < work.lenders.size(); ++i) total += work.progress.loans[i].amount();
  return total;
}

Resources loan_of(const Work& work, int lender) {
  const auto found = std::ranges::find(work.lenders, lender);
  if (found == work.lenders.end()) return {};
  return work.progress.loans[found - work.lenders.begin()].amount();
}

bool takes_loans(const State& state, const Work& work) {
  // The future of a victim's cards is its claimant's, and says nothing of who is on them now.
  if (work.doomed()) return !work.lenders.empty();
  const Ask& ask = state.ask_of(work);
  const Fleet& fleet = state.pools[ask.pool].fleet;
  return ask.takes_loans && std::ranges::all_of(work.berths, [&](const Berth& berth) {
           return std::ranges::all_of(berth.cards, [&](int card) {
             const int group = fleet[berth.node].future.cards[card].group;
             return group == none || group == ask.group;
           });
         });
}

void set_commons(State& state, Work& work, const Resources& amount) {
  const Resources change = amount - std::exchange(work.progress.commons, amount);
  state.pool_of(work).books.draw(change);
  add_above(state, work, change);
}

void set_unbacked(State& state, Work& work, const Resources& amount) {
  add_above(state, work, amount - std::exchange(work.progress.unbacked, amount));
  if (amount.any()) {
    state.pool_of(work).unbacked.insert(rank_of(work));
  } else {
    state.pool_of(work).unbacked.erase(rank_of(work));
  }
}

void set_loan(State& state, Work& work, int lender, const Resources& amount) {
  PoolState& pool = state.pool_of(work);
  std::vector<Loan>& loans = work.progress.loans;
  const bool had_loans = !loans.empty();
  count_loan(state, work, lender, amount - loan_of(work, lender));
  if (const auto old = std::ranges::find(work.lenders, lender); old != work.lenders.end()) {
    const auto loan = loans.begin() + (old - work.lenders.begin());
    close(state, *loan, LoanEnd::moved);
    loans.erase(loan);
    work.lenders.erase(old);
    pool.tabs[lender].debtors.erase(rank_of(work));
  }
  if (amount.any()) {
    loans.push_back(new_loan(state, work, pool.tabs[lender], amount));
    work.lenders.push_back(lender);
    pool.tabs[lender].debtors.insert(rank_of(work));
    state.changes.loans.push_back(loans.back());
  }
  if (had_loans == loans.empty() && pool.fleet.groups_share_cards()) {
    restate(state, work);
  }
}

void find_backing(State& state, Work& work) {
  const Books& books = state.pool_of(work).books;
  const Resources& unbacked = work.progress.unbacked;
  if (const Resources part = least(unbacked, books.commons_free()); part.any()) {
    set_commons(state, work, work.progress.commons + part);
    set_unbacked(state, work, unbacked - part);
  }
  if (!least(unbacked, books.offered_to(work.account)).any() || !takes_loans(state, work)) return;
  while (unbacked.any()) {
    const int lender = best_lender(books, work);
    if (lender == none) return;
    const Resources already = loan_of(work, lender);
    const Resources part = least(unbacked, books[lender].offer(already));
    set_loan(state, work, lender, already + part);
    set_unbacked(state, work, unbacked - part);
  }
}

void book(State& state, Work& work, bool guaranteed) {
  PoolState& pool = state.pool_of(work);
  const Resources wanted = pool.books[work.account].to_borrow(work.charge);
  work.progress.guaranteed = guaranteed;
  enter(pool, work);
  if (guaranteed || !wanted.any()) return;
  set_unbacked(state, work, wanted);
  find_backing(state, work);
}

void book_as_recorded(State& state, Work& work) {
  PoolState& pool = state.pool_of(work);
  Progress& progress = work.progress;
  enter(pool, work);
  set_commons(state, work, std::exchange(progress.commons, {}));
  set_unbacked(state, work, std::exchange(progress.unbacked, {}));
  for (Loan& loan : std::exchange(progress.loans, {})) {
    int lender = state.catalog->group(loan.lender).value_or(none);
    if (lender != none && loan.from_workspaces) lender = pool.backlogs[lender].workspace_account;
    if (lender == none || lender == work.account) {
      close(state, loan, LoanEnd::moved);
      set_unbacked(state, work, progress.unbacked + loan.amount());
      continue;
    }
    count_loan(state, work, lender, loan.amount());
    pool.tabs[lender].debtors.insert(rank_of(work));
    work.lenders.push_back(lender);
    progress.loans.push_back(std::move(loan));
  }
}

void unbook_on_trial(Books& books, const Work& work) {
  count_use(books, work, -1);
  books.give_back(work.progress.commons);
  books.change(work.account, [&](Account& it) { it.above -= backing_of(work); });
  for (const int lender : work.lenders) {
    books.change(lender, [&](Account& it) { it.lent -= loan_of(work, lender); });
  }
}

void unbook(State& state, Work& work, LoanEnd ending) {
  PoolState& pool = state.pool_of(work);
  unbook_on_trial(pool.books, work);
  for (const int lender : std::exchange(work.lenders, {})) {
    pool.tabs[lender].debtors.erase(rank_of(work));
  }
  for (Loan& loan : work.progress.loans) close(state, loan, ending);
  pool.unbacked.erase(rank_of(work));
  pool.tabs[work.account].borrowers.erase(rank_of(work));
  pool.to_rebalance.insert(work.account);
  work.progress.guaranteed = false;
  work.progress.commons = {};
  work.progress.unbacked = {};
}

void judge_repayment(State& state, Work& work, bool killed) {
  const auto& notice = work.progress.notice;
  const bool overran = notice && notice->cause == Cause::time_limit;
  std::vector<bool>& repaid = state.pool_of(work).tabs[state.ask_of(work).group].repaid;
  for (Loan& loan : work.progress.loans) {
    if (loan.ending == LoanEnd::recalled || work.request->time_limit) {
      repaid.push_back(!killed && !overran);
      if (repaid.size() > loans_remembered) repaid.erase(repaid.begin());
    }
    if (killed) close(state, loan, LoanEnd::killed);
  }
  work.progress.loans.clear();
}

}  // namespace tenure::scheduler
