#include "scheduler/eviction/claims.hpp"

#include <algorithm>
#include <ranges>

#include "scheduler/budgets/lending.hpp"
#include "scheduler/eviction/take_back.hpp"
#include "scheduler/fleet/placement.hpp"
#include "scheduler/lifecycle.hpp"
#include "scheduler/rules/lines.hpp"

namespace tenure::scheduler {
namespace {

const Option* option_of(const State& state, const Work& work) {
  const std::vector<Option>& options = state.lines[work.line].options;
  const auto option = std::ranges::find(options, work.charge, &Option::charge);
  return option == options.end() ? nullptr : &*option;
}

void release_victims(State& state, Work& claimant) {
  PoolState& pool = state.pool_of(claimant);
  while (!claimant.victims.empty()) {
    Work& victim = state.works[claimant.victims.back()];
    if (victim.doomed()) {
      pool.victims_spared = true;
      pool.to_rebalance.insert(victim.account);  // it may have been passed over for a guarantee
    }
    set_claimant(state, victim, none);
  }
  std::erase(pool.claims, claimant.slot);
}

std::optional<std::vector<Berth>> room_for(const State& state, const PoolState& pool,
                                           const Work& claimant) {
  Search search{.need = &option_of(state, claimant)->need,
                .workers = claimant.request->workers,
                .alone = !claimant.lenders.empty() || claimant.progress.unbacked.any() ||
                         !pool.fleet.groups_share_cards()};
  if (claimant.request->time_limit) search.ends = state.now + *claimant.request->time_limit;
  // A guarantee that it took by priority opens no nodes to it: its victim would have left in vain.
  const bool by_priority = std::ranges::any_of(claimant.victims, [&](int slot) {
    const std::optional<Notice>& notice = state.works[slot].progress.notice;
    return notice && notice->cause == Cause::priority;
  });
  const Standing standing =
      claimant.progress.guaranteed && !by_priority ? Standing::within_min : Standing::borrowing;
  search.passes_reservation =
      passes_reservation(pool.holds, applicant_of(claimant), standing, search.ends);
  std::vector<Vacancy> vacancies = open_vacancies(pool.fleet, search);
  std::map<int, Room> held;
  for (const Berth& berth : claimant.berths) {
    if (!held.contains(berth.node))
      held[berth.node] = pool.fleet.open_to(berth.node, claimant.slot);
  }
  std::erase_if(vacancies, [&](const Vacancy& vacancy) { return held.contains(vacancy.node); });
  for (const auto& [node, room] : held) vacancies.push_back({node, &room});
  return place(pool.mix, search, vacancies);
}

// Whether its berths will be free once those who are to leave have left.
bool berths_will_clear(const PoolState& pool, const Work& claimant) {
  const bool shared = pool.fleet.groups_share_cards();
  return std::ranges::all_of(claimant.berths, [&](const Berth& berth) {
    const Room& room = pool.fleet[berth.node].future;
    const auto will_clear = [&](int index) {
      const Card& card = room.cards[index];
      return card.free >= 0 && (card.group != Card::several || (shared && !card.on_loan));
    };
    return pool.fleet[berth.node].in_service && room.cpus >= MilliCpu{} && room.memory >= Bytes{} &&
           std::ranges::all_of(berth.cards, will_clear);
  });
}

bool may_still_reclaim(const State& state, const Work& claimant) {
  return std::ranges::none_of(claimant.victims, [&](int slot) {
    const Work& victim = state.works[slot];
    return victim.doomed() && (victim.progress.guaranteed || !claimant.progress.guaranteed);
  });
}

// Whether work at these berths is leaving for an earlier claim of this claimant's.
bool has_evicted(const State& state, const PoolState& pool, const Work& claimant,
                 std::span<const Berth> berths) {
  return std::ranges::any_of(berths, [&](const Berth& berth) {
    return std::ranges::any_of(pool.fleet[berth.node].residents, [&](const Resident& resident) {
      const std::optional<Notice>& notice = state.works[resident.work].progress.notice;
      return notice && notice->claimant == claimant.id;
    });
  });
}

// Newest first, since later claims count on what earlier ones leave over.
template <class Stands>
void keep_only(State& state, PoolState& pool, Stands stands) {
  for (const int slot : std::vector(pool.claims.rbegin(), pool.claims.rend())) {
    Work& claimant = state.works[slot];
    if (stands(claimant)) continue;
    withdraw_claim(state, claimant);
    enqueue(state, claimant);
  }
}

}  // namespace

void claim(State& state, const Verdict& verdict, EvictionPlan plan) {
  Work& claimant = state.works[verdict.applicant.ticket.work];
  PoolState& pool = state.pool_of(claimant);
  const bool paced = pool.tabs[verdict.account].lending.pace.has_value();
  claimant.progress.provisional = plan.victims.empty() && claimant.tier() == Tier::quota &&
                                  !has_evicted(state, pool, claimant, plan.berths);
  for (const Victim& victim : plan.victims)
    set_claimant(state, state.works[victim.work], claimant.slot);
  for (const Victim& victim : in_order_of_notice(state, pool, std::move(plan.victims))) {
    if (paced && victim.cause == Cause::reclaim) continue;
    give_notice(state, state.works[victim.work], victim.cause);
  }

  hold(state, claimant,
       {std::move(plan.berths), verdict.bid->charge, verdict.account, plan.guaranteed});
  pool.claims.push_back(claimant.slot);
}

void reopen_provisional_claims(State& state, PoolState& pool) {
  const auto has_come = [&](int slot) {
    const Work& claimant = state.works[slot];
    return claimant.progress.provisional && room_for(state, pool, claimant);
  };
  if (std::ranges::none_of(pool.claims, has_come)) return;
  keep_only(state, pool, [](const Work& claimant) { return !claimant.progress.provisional; });
}

bool start_claimants(State& state, PoolState& pool) {
  bool started = false;
  for (const int slot : std::vector(pool.claims)) {
    Work& claimant = state.works[slot];
    if (claimant.phase() != Phase::claiming) continue;
    if (auto berths = room_for(state, pool, claimant)) {
      release_victims(state, claimant);
      start_claimed(state, claimant, *std::move(berths));
      if (pool.victims_spared) settle(state, pool);
      started = true;
    }
  }
  return started;
}

void withdraw_claim(State& state, Work& claimant) {
  release_victims(state, claimant);
  vacate(state, claimant, false);
}

void review_claims(State& state, PoolState& pool) {
  keep_only(state, pool, [&](const Work& claimant) {
    const Line& line = state.lines[claimant.line];
    const Option* option = option_of(state, claimant);
    // Its own charge is on the meters already.
    return option != nullptr && !option->too_big && !over_limit(state, line, {});
  });
  pool.victims_spared = true;
  settle(state, pool);
  keep_only(state, pool, [](const Work& claimant) { return !claimant.progress.unbacked.any(); });
}

void settle(State& state, PoolState& pool) {
  balance_books(state, pool);
  while (std::exchange(pool.victims_spared, false)) {
    keep_only(state, pool, [&](const Work& claimant) {
      return may_still_reclaim(state, claimant) && berths_will_clear(pool, claimant);
    });
    balance_books(state, pool);
  }
}

}  // namespace tenure::scheduler
