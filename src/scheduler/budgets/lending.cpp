#include "scheduler/budgets/lending.hpp"

#include <ranges>

#include "scheduler/budgets/backing.hpp"
#include "scheduler/budgets/guarantees.hpp"
#include "scheduler/rules/limits.hpp"

namespace tenure::scheduler {
namespace {

// What a line's waiting work adds to an account's demand.
Resources demand_of(const State& state, const PoolState& pool, const Line& line, int index) {
  if (line.ask.tier != Tier::quota) return {};
  const Account& account = pool.books[index];
  for (const Option& option : line.options) {
    if (account.oversize(option.charge) || barred(state, line, option)) continue;
    if (account_for(pool, pool.books, line.ask, option.charge) != index) break;
    return account.counted(option.charge) * line.waiting;
  }
  return {};
}

// Evicted work is about to wait again. If it did not count meanwhile, its group would lend what it
// must then recall, and two groups could evict each other for ever.
Resources demand_of_leaving(const State& state, const PoolState& pool, int index) {
  const Account& account = pool.books[index];
  Resources demand;
  for (const int slot : pool.tabs[index].leaving) {
    const Work& work = state.works[slot];
    if (work.is_ending() || work.progress.notice->cause == Cause::window) continue;
    if (!account.oversize(work.charge)) demand += account.counted(work.charge);
  }
  return demand;
}

bool at_recall_level(const State& state, const PoolState& pool, int index) {
  const Account& account = pool.books[index];
  Resources demand = account.use + demand_of_leaving(state, pool, index);
  if (account.recalls_at(demand)) return true;
  for (const Listing& listing : pool.backlogs[pool.tabs[index].group].listings) {
    if (listing.line == none || listing.bid.option > 0) continue;
    demand += demand_of(state, pool, state.lines[listing.line], index);
    if (account.recalls_at(demand)) return true;
  }
  return false;
}

// What the commons and the other lenders could take over of a loan.
Resources refuge_for(const Books& books, const Work& work, int lender) {
  Resources refuge = books.commons_free();
  for (int other = 0; other < books.size(); ++other) {
    if (other != lender && other != work.account)
      refuge += books[other].offer(loan_of(work, other));
  }
  return refuge;
}

// Moves what a lender recalls or can no longer cover, newest first. Moving only part of a recalled
// loan would save nobody.
void move_loans(State& state, PoolState& pool, int lender) {
  const Account& account = pool.books[lender];
  const auto movable = [&] {
    return least(account.wanted_back(), pool.books.supply(lender, true));
  };
  if (!account.wanted_back().any() || !movable().any()) return;
  const std::set<Ranked>& debtors = pool.tabs[lender].debtors;
  for (const auto& [order, slot] : std::vector(debtors.rbegin(), debtors.rend())) {
    Work& work = state.works[slot];
    const Resources loan = loan_of(work, lender);
    Resources part = least(loan, movable());
    if (!part.any() || (account.recalling && part != loan)) continue;
    part = least(part, refuge_for(pool.books, work, lender));
    if (!part.any() || (account.recalling && part != loan)) continue;
    set_loan(state, work, lender, loan - part);
    set_unbacked(state, work, work.progress.unbacked + part);
    find_backing(state, work);
  }
}

}  // namespace

void balance_books(State& state, PoolState& pool) {
  Books& books = pool.books;
  for (int index = 0; index < books.size(); ++index) {
    if (!books[index].recall_level) continue;
    const bool recalling = at_recall_level(state, pool, index);
    if (recalling == books[index].recalling) continue;
    books.change(index, [&](Account& account) { account.recalling = recalling; });
  }
  for (const int index : std::exchange(pool.to_rebalance, {})) rebalance(state, pool, index);
  for (const auto& [order, slot] : std::vector(pool.unbacked.begin(), pool.unbacked.end())) {
    find_backing(state, state.works[slot]);
  }
  for (int index = 0; index < books.size() && books.any_wanted_back(); ++index) {
    move_loans(state, pool, index);
  }
}

}  // namespace tenure::scheduler
