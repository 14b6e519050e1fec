#include "scheduler/eviction/plan.hpp"

#include <cmath>
#include <deque>

#include "scheduler/budgets/backing.hpp"
#include "scheduler/eviction/clearing.hpp"
#include "scheduler/eviction/subsets.hpp"
#include "scheduler/fleet/placement.hpp"

namespace tenure::scheduler {
namespace {

// Up to this many candidates, every set is weighed.
constexpr std::size_t few = 10;

bool suffices(Trial& trial) {
  return trial.has_room() && trial.terms() != Trial::Terms::impossible;
}

void spare_all_that_can_be(Trial& trial) {
  // Sparing a guaranteed victim changes the terms, and so may let an earlier one be spared too.
  for (std::size_t before = 0;
       std::exchange(before, trial.taken().size()) != trial.taken().size();) {
    std::vector<Candidate*> victims(trial.taken().begin(), trial.taken().end());
    std::ranges::stable_sort(victims, std::greater{}, &Candidate::cost);
    for (Candidate* victim : victims) {
      trial.put_back(*victim);
      if (!suffices(trial)) trial.take(*victim);
    }
  }
}

// Takes more victims, for their commons, their loans or their own group's Min.
void raise_funding(Trial& trial, int account) {
  if (trial.terms() != Trial::Terms::impossible) return;
  for (Candidate* each : trial.cheapest_first()) {
    const bool helps = each->work->account == account || backing_of(*each->work).any();
    if (each->taken || !helps || std::isinf(each->price) || !trial.keeps_floors(*each)) continue;
    trial.take(*each);
    if (trial.terms() != Trial::Terms::impossible) return;
  }
}

// The part of a victim's cost that one worker should bear, if the others can use the rest of it.
double shared_cost(const Trial& trial, const Candidate& candidate) {
  const double workers = trial.search().workers;
  const auto wanted = static_cast<double>(trial.charge().gpus.value) / workers;
  const auto freed = static_cast<double>(candidate.work->charge.gpus.value);
  const double served = wanted > 0 ? freed / wanted : candidate.work->request->workers;
  return candidate.cost / std::clamp(served, 1.0, workers);
}

Subset choose_among_many(Trial& trial, int account) {
  Subset best;
  const auto attempt = [&](auto price_of) {
    trial.set_prices(price_of);
    if (clear_room(trial)) raise_funding(trial, account);
    if (suffices(trial)) {
      spare_all_that_can_be(trial);
      double cost = 0;
      for (const Candidate* victim : trial.taken()) cost += victim->cost;
      if (cost < best.price && !trial.evicts_in_vain()) {
        best = {{trial.taken().begin(), trial.taken().end()}, cost};
      }
    }
    trial.put_all_back();
  };
  const auto is_guaranteed = [](const Candidate& each) { return each.work->progress.guaranteed; };
  attempt([](const Candidate& each) { return each.cost; });
  if (trial.search().workers > 1) {
    attempt([&](const Candidate& each) { return shared_cost(trial, each); });
  }
  // A mix of the group's guaranteed work with other victims is seldom allowed, so try each alone.
  if (!best.found() && std::ranges::any_of(trial.cheapest_first(),
                                           [&](auto* each) { return is_guaranteed(*each); })) {
    constexpr double never = std::numeric_limits<double>::infinity();
    attempt([&](const Candidate& each) { return is_guaranteed(each) ? never : each.cost; });
    attempt([&](const Candidate& each) {
      return is_guaranteed(each) || each.cause == Cause::spot ? each.cost : never;
    });
  }
  return best;
}

Subset choose_victims(Trial& trial, int account) {
  if (suffices(trial)) return {.price = 0};
  if (trial.has_more_candidates_than(few)) return choose_among_many(trial, account);
  const auto fits = [&] { return trial.has_room(); };
  const auto acceptable = [&] { return suffices(trial) && !trial.evicts_in_vain(); };
  return SubsetSearch(trial, fits, acceptable).among(trial.cheapest_first());
}

std::optional<EvictionPlan> plan_with(const State& state, const Verdict& verdict,
                                      const Rights& rights, bool waits_for_pace) {
  Trial trial(state, verdict, rights, waits_for_pace);
  const Subset chosen = choose_victims(trial, rights.account);
  if (!chosen.found()) return std::nullopt;
  for (Candidate* victim : chosen.members) trial.take(*victim);
  spare_all_that_can_be(trial);

  std::deque<Room> rooms;
  std::vector<Vacancy> vacancies;
  for (const int node : trial.nodes()) {
    if (trial.workers_on(node) > 0)
      vacancies.push_back({node, &rooms.emplace_back(trial.room_on(node))});
  }
  const Mix& mix = state.pools[verdict.bid->ask.pool].mix;
  EvictionPlan plan{.berths = place(mix, verdict.search, vacancies).value(),
                    .guaranteed = trial.terms() == Trial::Terms::guaranteed};
  for (const Candidate* victim : trial.taken())
    plan.victims.push_back({victim->work->slot, victim->cause});
  return plan;
}

}  // namespace

std::optional<EvictionPlan> plan_eviction(const State& state, const Verdict& verdict) {
  const std::optional<Rights> rights = useful_rights(state, verdict);
  if (!rights) return std::nullopt;
  const PoolState& pool = state.pools[verdict.bid->ask.pool];
  const bool paced = rights->reclaim && pool.tabs[verdict.account].lending.pace;
  auto plan = plan_with(state, verdict, *rights, rights->reclaim);
  if (!plan || !rights->reclaim) return plan;
  // Nobody is evicted at once for a claimant that would then wait on another's paced notices.
  const auto is_paced = [&](const Victim& it) { return paced && it.cause == Cause::reclaim; };
  const auto has_doomed = [&](const Berth& berth) { return pool.fleet[berth.node].has_doomed; };
  if (plan->victims.empty() || std::ranges::any_of(plan->victims, is_paced) ||
      std::ranges::none_of(plan->berths, has_doomed)) {
    return plan;
  }
  return plan_with(state, verdict, *rights, false);
}

}  // namespace tenure::scheduler
