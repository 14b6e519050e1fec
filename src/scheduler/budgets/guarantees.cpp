#include "scheduler/budgets/guarantees.hpp"

#include <algorithm>
#include <ranges>

#include "scheduler/budgets/backing.hpp"
#include "scheduler/tenancy.hpp"

namespace tenure::scheduler {
namespace {

// Loans that newly guaranteed work has given up, by lender.
using Spare = std::vector<std::pair<int, Resources>>;

void set_guaranteed(State& state, PoolState& pool, Work& work, bool guaranteed) {
  pool.books.change(work.account, [&](Account& account) {
    account.guaranteed += account.counted(work.charge) * (guaranteed ? 1 : -1);
  });
  work.progress.guaranteed = guaranteed;
  const Ranked rank{work.progress.start_order, work.slot};
  if (guaranteed) {
    pool.tabs[work.account].borrowers.erase(rank);
  } else {
    pool.tabs[work.account].borrowers.insert(rank);
  }
  // A claim loses its footing with its own guarantee, and when a victim gains one.
  if (work.doomed() || work.phase() == Phase::claiming) pool.victims_spared = true;
  restate(state, work);
}

Resources on_min(const Account& account, const Work& work) {
  return excess(account.counted(work.charge), backing_of(work));
}

// The Min that guarantees may not take, because work that cannot borrow instead stands on it.
Resources pinned_min(const State& state, const PoolState& pool, int index, const Work& other_than) {
  Resources pinned;
  for (const auto& [order, slot] : pool.tabs[index].borrowers) {
    const Work& work = state.works[slot];
    if (work.is_protected() && slot != other_than.slot) pinned += on_min(pool.books[index], work);
  }
  return excess(pinned, pool.books.commons_free() + other_than.progress.commons);
}

Spare guarantee_what_fits(State& state, PoolState& pool, int index) {
  const Account& account = pool.books[index];
  const Tab& tab = pool.tabs[index];
  Spare spare;
  if (!excess(account.min, account.guaranteed).any()) return spare;
  std::vector<int> fitting;
  for (const auto& [order, slot] : tab.borrowers) {
    if (account.holds(account.guaranteed, state.works[slot].charge)) fitting.push_back(slot);
  }
  std::ranges::stable_partition(
      fitting, [&](int slot) { return !state.ask_of(state.works[slot]).is_short; });
  for (const int slot : fitting) {
    Work& work = state.works[slot];
    if (!account.holds(account.guaranteed, work.charge)) continue;
    // Notices spare no chosen victim, or the ones already given would have been for nothing.
    const bool above_min = !account.holds(account.use - account.counted(work.charge), work.charge);
    if (work.doomed() && above_min && !tab.work_ended) continue;
    if (!account.holds(account.guaranteed + pinned_min(state, pool, index, work), work.charge)) {
      continue;
    }
    while (!work.lenders.empty()) {
      const int lender = work.lenders.back();
      spare.emplace_back(lender, loan_of(work, lender));
      set_loan(state, work, lender, {});
    }
    set_commons(state, work, {});
    set_unbacked(state, work, {});
    set_guaranteed(state, pool, work, true);
  }
  return spare;
}

// Gives up backing that is no longer needed: first what is unbacked, then loans, then the commons.
void shed(State& state, PoolState& pool, int index) {
  const Account& account = pool.books[index];
  const auto surplus = [&] { return excess(account.above, excess(account.use, account.min)); };
  const auto each_borrower = [&](auto trim) {
    for (const auto& [order, slot] : pool.tabs[index].borrowers) {
      if (!surplus().any()) return;
      trim(state.works[slot]);
    }
  };
  each_borrower([&](Work& work) {
    const Resources& unbacked = work.progress.unbacked;
    if (unbacked.any()) set_unbacked(state, work, excess(unbacked, surplus()));
  });
  each_borrower([&](Work& work) {
    for (const int lender : std::vector(work.lenders)) {
      const Resources loan = loan_of(work, lender);
      if (least(loan, surplus()).any()) set_loan(state, work, lender, excess(loan, surplus()));
    }
  });
  each_borrower([&](Work& work) {
    const Resources& commons = work.progress.commons;
    if (commons.any()) set_commons(state, work, excess(commons, surplus()));
  });
}

// Finds backing for work that has been pushed off Min: the newest first, and protected work last.
void make_good(State& state, PoolState& pool, int index, Spare spare) {
  const Account& account = pool.books[index];
  const auto shortfall = [&] { return excess(excess(account.use, account.min), account.above); };
  for (const bool is_protected : {false, true}) {
    for (const auto& [order, slot] : std::views::reverse(pool.tabs[index].borrowers)) {
      if (!shortfall().any()) return;
      Work& work = state.works[slot];
      if (work.is_protected() != is_protected) continue;
      for (auto& [lender, amount] : spare) {
        const Resources part = least(amount, least(shortfall(), on_min(account, work)));
        if (!part.any() || !takes_loans(state, work)) continue;
        set_loan(state, work, lender, loan_of(work, lender) + part);
        amount -= part;
      }
      if (const Resources part = least(shortfall(), on_min(account, work)); part.any()) {
        set_unbacked(state, work, work.progress.unbacked + part);
        find_backing(state, work);
      }
    }
  }
}

// Those who lose least by it go first: claims, then unprotected, short and new work.
void withdraw_guarantees(State& state, PoolState& pool, int index) {
  const Account& account = pool.books[index];
  if (account.guaranteed.fits_in(account.min)) return;
  std::vector<std::tuple<bool, bool, bool, std::int64_t, int>> order;
  for (int slot = 0; slot < state.works.size(); ++slot) {
    const Work& work = state.works[slot];
    if (!work.progress.guaranteed || work.account != index) continue;
    const Ask& ask = state.ask_of(work);
    if (ask.pool != pool.index) continue;
    order.emplace_back(work.phase() != Phase::claiming, work.is_protected(), !ask.is_short,
                       -work.progress.start_order, slot);
  }
  std::ranges::sort(order);
  for (const auto& entry : order) {
    Work& work = state.works[std::get<4>(entry)];
    if (!least(excess(account.guaranteed, account.min), account.counted(work.charge)).any())
      continue;
    set_guaranteed(state, pool, work, false);
  }
}

void leave_shrunken_commons(State& state, PoolState& pool) {
  if (!pool.books.overdrawn().any()) return;
  std::vector<std::tuple<bool, std::int64_t, int>> order;
  for (const Tab& tab : pool.tabs) {
    for (const auto& [started, slot] : tab.borrowers) {
      order.emplace_back(state.works[slot].is_protected(), -started, slot);
    }
  }
  std::ranges::sort(order);
  for (const auto& entry : order) {
    Work& work = state.works[std::get<2>(entry)];
    const Resources part = least(work.progress.commons, pool.books.overdrawn());
    if (!part.any()) continue;
    set_commons(state, work, work.progress.commons - part);
    set_unbacked(state, work, work.progress.unbacked + part);
  }
}

template <class Unit>
Amount<Unit> shrunk(Amount<Unit> min, Amount<Unit> capacity, Amount<Unit> promised) {
  return capacity < promised ? min.scaled(capacity.value, promised.value) : min;
}

void set_mins(const PoolState& pool, Books& books, const Resources& capacity) {
  Resources promised;
  for (const Tab& tab : pool.tabs) promised += tab.budget_min;
  books.set_commons(excess(capacity, promised));
  for (int index = 0; index < books.size(); ++index) {
    const Tab& tab = pool.tabs[index];
    const Resources min{shrunk(tab.budget_min.gpus, capacity.gpus, promised.gpus),
                        shrunk(tab.budget_min.cpus, capacity.cpus, promised.cpus),
                        shrunk(tab.budget_min.memory, capacity.memory, promised.memory)};
    books.change(index, [&](Account& account) { account.set_min(min, tab.lending); });
  }
}

}  // namespace

void rebalance(State& state, PoolState& pool, int account) {
  Spare spare = guarantee_what_fits(state, pool, account);
  shed(state, pool, account);
  make_good(state, pool, account, std::move(spare));

  pool.tabs[account].work_ended = false;
}

void fit_mins(State& state, PoolState& pool) {
  const Books before = pool.books;
  for (Books* books : {&pool.books, &pool.idle_in_service})
    set_mins(pool, *books, pool.fleet.capacity());
  set_mins(pool, pool.idle_as_built, capacity_of(state.settings(pool)));
  leave_shrunken_commons(state, pool);
  for (int index = 0; index < pool.books.size(); ++index) {
    withdraw_guarantees(state, pool, index);
    const Account& account = pool.books[index];
    if (account.min != before[index].min || account.above != excess(account.use, account.min)) {
      pool.to_rebalance.insert(index);
      pool.tabs[index].work_ended = true;
    }
  }
}

}  // namespace tenure::scheduler
