#include "scheduler/eviction/take_back.hpp"

#include <algorithm>
#include <ranges>

#include "scheduler/eviction/claims.hpp"
#include "scheduler/lifecycle.hpp"

namespace tenure::scheduler {
namespace {

// All who await notice on behalf of an account: reclaim's victims, then recall's.
std::vector<Victim> awaiting_notice(const State& state, const PoolState& pool, int account) {
  std::vector<Victim> victims;
  for (const int slot : pool.claims) {
    if (state.works[slot].account != account) continue;
    for (const int victim : state.works[slot].victims) {
      if (state.works[victim].doomed()) victims.push_back({victim, Cause::reclaim});
    }
  }
  victims = in_order_of_notice(state, pool, std::move(victims));
  if (!pool.books[account].recalling) return victims;
  for (const auto& [order, slot] : std::views::reverse(pool.tabs[account].debtors)) {
    const Work& debtor = state.works[slot];
    const bool listed = debtor.doomed() && state.works[debtor.claimant].account == account;
    if (debtor.phase() == Phase::running && !listed) victims.push_back({slot, Cause::recall});
  }
  return victims;
}

Time next_due(const State& state, const Tab& tab, std::span<const Victim> victims) {
  const TakeBack& run = *tab.take_back;
  MilliGpu chosen = run.noticed;
  for (const Victim& victim : victims) chosen += state.works[victim.work].charge.gpus;
  const MilliGpu total = std::max(run.lent, chosen);
  if (!tab.lending.pace || !total) return run.began;
  const Pace& pace = *tab.lending.pace;
  // A victim without GPUs that follows all the others shares the last step.
  const MilliGpu before = std::min(run.noticed, total - MilliGpu{1});
  return run.began + pace.every * (before.value * 100 / (total.value * pace.percent));
}

bool give_due_notices(State& state, PoolState& pool, int account) {
  Tab& tab = pool.tabs[account];
  for (bool gave = false;; gave = true) {
    const std::vector<Victim> victims = awaiting_notice(state, pool, account);
    if (victims.empty()) return gave;
    if (!tab.take_back) tab.take_back = {.began = state.now, .lent = pool.books[account].lent.gpus};
    if (const Time due = next_due(state, tab, victims); due > state.now) {
      pool.next_notice = std::min(pool.next_notice.value_or(due), due);
      return gave;
    }
    Work& victim = state.works[victims.front().work];
    tab.take_back->noticed += victim.charge.gpus;
    give_notice(state, victim, victims.front().cause);
    // What it gave up may let the next one's loan move instead.
    settle(state, pool);
  }
}

}  // namespace

std::vector<Victim> in_order_of_notice(const State& state, const PoolState& pool,
                                       std::vector<Victim> victims) {
  std::ranges::sort(victims, std::greater{},
                    [&](const Victim& it) { return state.works[it.work].progress.start_order; });
  std::map<int, Resources> left;  // by account, once all of them have gone
  for (const Victim& victim : victims) {
    const Work& work = state.works[victim.work];
    if (work.account == none) continue;
    const Account& account = pool.books[work.account];
    left.try_emplace(work.account, account.use).first->second -= account.counted(work.charge);
  }
  std::set<int> last;
  for (const Victim& victim : std::views::reverse(victims)) {
    const Work& work = state.works[victim.work];
    const auto rest = left.find(work.account);
    if (rest == left.end()) continue;
    const Account& account = pool.books[work.account];
    const Resources counted = account.counted(work.charge);
    const auto above_min = [&](const Resources& use) {
      return least(excess(use, account.min), counted).any();
    };
    if (!above_min(rest->second) && above_min(rest->second + counted)) {
      last.insert(victim.work);
      left.erase(rest);
    }
  }
  std::ranges::stable_partition(victims, [&](const Victim& it) { return !last.contains(it.work); });
  return victims;
}

bool give_due_notices(State& state, PoolState& pool) {
  pool.next_notice.reset();
  if (pool.claims.empty() && !pool.books.any_wanted_back()) return false;
  bool gave = false;
  for (int account = 0; account < pool.books.size(); ++account) {
    const Account& books = pool.books[account];
    const auto is_its = [&](int claimant) { return state.works[claimant].account == account; };
    if (!(books.recalling && books.lent.any()) && std::ranges::none_of(pool.claims, is_its))
      continue;
    gave = give_due_notices(state, pool, account) || gave;
  }
  return gave;
}

void end_take_backs(const State& state, PoolState& pool) {
  for (int account = 0; account < pool.books.size(); ++account) {
    std::optional<TakeBack>& run = pool.tabs[account].take_back;
    if (run && awaiting_notice(state, pool, account).empty()) run.reset();
  }
}

}  // namespace tenure::scheduler
