#include "scheduler/eviction/rights.hpp"

#include <algorithm>

namespace tenure::scheduler {
namespace {

std::size_t digest_of(const Rights& rights, bool alone) {
  const std::size_t digest = 2 * static_cast<std::size_t>(rights.account) + (alone ? 1 : 0);
  if (rights.by_priority.none()) return digest;
  const std::hash<std::bitset<most_queues>> hash;
  return digest + hash(rights.by_priority) + 3 * hash(rights.at_floor);
}

}  // namespace

Rights rights_of(const State& state, const Verdict& verdict) {
  const Traits& ask = verdict.bid->ask;
  Rights rights{.account = verdict.account, .reclaim = verdict.standing == Standing::within_min};
  const std::vector<Queue>& queues = state.site().queues;
  const Queue& own = queues[ask.queue];
  if (ask.tier != Tier::quota || own.deserved == MilliGpu{}) return rights;

  const MilliGpu gpus = verdict.bid->charge.gpus;
  const bool deserving = gpus && own.deserved >= state.queues[ask.queue].gpus + gpus;
  for (const int index : state.catalog->preemptible_queues) {
    const Queue& other = queues[index];
    const bool has_spare = !other.deserved || state.queues[index].gpus > other.deserved;
    if (other.priority < own.priority || (deserving && has_spare)) {
      rights.by_priority.set(index);
      rights.at_floor.set(index, !has_spare);
    }
  }
  return rights;
}

std::optional<Cause> may_evict(const State& state, const Rights& rights, const Work& victim) {
  if (victim.phase() != Phase::running || victim.doomed()) return std::nullopt;
  if (victim.account == none) return Cause::spot;
  const bool guaranteed = victim.progress.guaranteed;
  if (rights.reclaim && !guaranteed && !victim.is_protected()) return Cause::reclaim;
  if (guaranteed && victim.account != rights.account) return std::nullopt;
  const int queue = state.ask_of(victim).queue;
  if (!rights.by_priority[queue] || (rights.at_floor[queue] && victim.charge.gpus)) {
    return std::nullopt;
  }
  return Cause::priority;
}

bool any_exposed_work(const State& state, const PoolState& pool) {
  const auto runs = [&](int queue) { return state.queues[queue].running > 0; };
  return pool.spot_running > 0 || std::ranges::any_of(state.catalog->preemptible_queues, runs);
}

bool has_rights(const State& state, const Verdict& verdict) {
  if (!verdict.only_lacks() || verdict.standing == Standing::spot) return false;
  if (verdict.standing == Standing::within_min) return true;
  const bool funded = verdict.funding == Books::Funding::found;
  if (funded && state.pools[verdict.bid->ask.pool].spot_running > 0) return true;
  const std::vector<int>& preemptible = state.catalog->preemptible_queues;
  if (preemptible.empty()) return false;
  const Rights rights = rights_of(state, verdict);
  return std::ranges::any_of(preemptible, [&](int queue) {
    return rights.by_priority[queue] && state.queues[queue].running > 0;
  });
}

std::optional<Rights> useful_rights(const State& state, const Verdict& verdict) {
  if (!has_rights(state, verdict)) return std::nullopt;
  const Rights rights = rights_of(state, verdict);
  if (verdict.has_room) return rights;

  Bid& bid = *verdict.bid;
  const int which = rights.reclaim ? 1 : 0;
  const std::size_t digest = digest_of(rights, verdict.search.alone);
  if (std::exchange(bid.cleared_by[which], digest) != digest) bid.cleared[which] = {};
  const Search& search = verdict.search;
  const Fleet& fleet = state.pools[bid.ask.pool].fleet;
  const auto could_go = [&](const Resident& resident) {
    return resident.tenancy.yields && may_evict(state, rights, state.works[resident.work]);
  };
  const auto fit_once_cleared = [&](int node) {
    if (!fleet.bare_outline(node).may_fit(bid.need) || !search.may_use(fleet, node)) return 0;
    return search.workers_in(fleet.future_without(node, could_go));
  };
  if (!bid.cleared[which].enough(fleet, search, fit_once_cleared)) return std::nullopt;
  return rights;
}

}  // namespace tenure::scheduler
