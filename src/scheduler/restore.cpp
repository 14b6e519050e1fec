#include "scheduler/restore.hpp"

#include <algorithm>

#include "scheduler/budgets/guarantees.hpp"
#include "scheduler/cycle.hpp"
#include "scheduler/lifecycle.hpp"
#include "scheduler/rules/limits.hpp"
#include "scheduler/rules/lines.hpp"

namespace tenure::scheduler {
namespace {

const Budget* budget_in(const Group& group, const Pool& pool) {
  const auto budget = std::ranges::find(group.budgets, pool.name, &Budget::pool);
  return budget == group.budgets.end() ? nullptr : &*budget;
}

Resources counting(bool cpus, bool memory) {
  return {MilliGpu::unlimited(), cpus ? MilliCpu::unlimited() : MilliCpu{},
          memory ? Bytes::unlimited() : Bytes{}};
}

// An account for each group, then one for each Min kept for workspaces, then on-demand work's.
void open_accounts(const Site& site, const Pool& settings, PoolState& pool) {
  Resources promised;
  for (const Group& group : site.groups) {
    if (const Budget* budget = budget_in(group, settings)) promised += budget->min.amounts();
  }
  // Work with no budget draws on the commons for whatever some group is promised.
  const Resources contested = counting(bool(promised.cpus), bool(promised.memory));
  std::vector<Account> accounts(site.groups.size(), {.budgeted = contested});
  pool.tabs.resize(site.groups.size());
  pool.backlogs.resize(site.groups.size());
  for (int group = 0; group < std::ssize(site.groups); ++group) {
    pool.tabs[group] = {.group = group, .lending = settings.lending};
    const Budget* budget = budget_in(site.groups[group], settings);
    if (budget == nullptr) continue;
    const Resources kept = least(budget->for_workspaces, budget->min.amounts());
    const Lending lending = budget->lending.value_or(settings.lending);
    accounts[group].budgeted =
        counting(budget->min.cpus.has_value(), budget->min.memory.has_value());
    pool.tabs[group] = {
        .group = group, .budget_min = budget->min.amounts() - kept, .lending = lending};
    if (!kept.any()) continue;
    pool.backlogs[group].workspace_account = static_cast<int>(accounts.size());
    accounts.push_back({.budgeted = counting(bool(kept.cpus), bool(kept.memory))});
    pool.tabs.push_back(
        {.group = group, .for_workspaces = true, .budget_min = kept, .lending = lending});
  }
  pool.on_demand = static_cast<int>(accounts.size());
  accounts.push_back({.budgeted = contested});
  pool.tabs.emplace_back();
  pool.books = pool.idle_in_service = pool.idle_as_built = Books(std::move(accounts), {});
}

int account_named(const State& state, const PoolState& pool, const std::string& name,
                  bool for_workspaces) {
  const int group = state.catalog->group(name).value_or(none);
  return group != none && for_workspaces ? pool.backlogs[group].workspace_account : group;
}

State empty_state(Site site, const Memory& memory) {
  State state{.catalog = std::make_shared<const Catalog>(std::move(site)),
              .now = memory.now,
              .sequence = memory.sequence,
              .last_loan = memory.last_loan};
  state.queues.resize(state.site().queues.size());
  for (const Plan& plan : state.site().plans) {
    Timetable& timetable = state.timetables.emplace_back();
    if (!plan.windows) continue;
    timetable = {plan.windows->open_at(state.now), plan.windows->next_change(state.now)};
  }
  for (const Pool& settings : state.site().pools) {
    state.pools.push_back(
        {.index = static_cast<int>(state.pools.size()), .fleet = Fleet(settings)});
    open_accounts(state.site(), settings, state.pools.back());
  }
  for (const Condition& condition : memory.conditions) {
    if (const auto at = state.catalog->node(condition.node)) {
      state.pools[at->pool].fleet.set_condition(at->node, condition);
    }
  }
  for (PoolState& pool : state.pools) {
    pool.fleet.inspect(state.now);
    fit_mins(state, pool);
    pool.to_rebalance.clear();
    for (Tab& tab : pool.tabs) tab.work_ended = false;
  }
  return state;
}

Result<> check_names(const Catalog& catalog, WorkloadId id, const Request& request) {
  const auto address = catalog.address(request);
  if (address && catalog.site.groups[address->group].name == request.group) return {};
  return fail(
      Fault::conflict,
      "workload {} has not ended, and needs its pool {}, queue {} and group {}{} as they are",
      id.value, request.pool, request.queue, request.group,
      request.project.empty() ? "" : ", with project " + request.project + ",");
}

// Empty when one of its nodes or cards is no longer in its pool.
std::vector<Berth> berths_of(const State& state, const PoolState& pool, const Progress& progress) {
  std::vector<Berth> berths;
  for (const Seat& seat : progress.placement) {
    const auto at = state.catalog->node(seat.node);
    if (!at || at->pool != pool.index) return {};
    const auto cards = std::ssize(pool.fleet[at->node].built.cards);
    if (std::ranges::any_of(seat.gpus, [&](int card) { return card >= cards; })) return {};
    berths.push_back({at->node, {seat.gpus.begin(), seat.gpus.end()}});
  }
  return berths;
}

void resume(State& state, Work& work) {
  if (work.phase() == Phase::waiting) return enqueue(state, work);
  PoolState& pool = state.pool_of(work);
  const Request& request = *work.request;
  const int group = state.ask_of(work).group;
  const int kept = work.progress.on_workspace_min ? pool.backlogs[group].workspace_account : none;
  work.berths = berths_of(state, pool, work.progress);
  work.charge = Resources{work.progress.charge, request.cpus, request.memory} * request.workers;
  work.account =
      request.tier == Tier::quota ? group : account_for(pool, pool.books, state.ask_of(work), {});
  if (kept != none) work.account = kept;
  work.progress.on_workspace_min = kept != none;
  reinstate(state, work);
  if (work.phase() == Phase::claiming) pool.claims.push_back(work.slot);
}

int slot_in(const State& state, std::optional<WorkloadId> id, Phase phase) {
  const auto found = id ? state.slots.find(*id) : state.slots.end();
  return found != state.slots.end() && state.works[found->second].phase() == phase ? found->second
                                                                                   : none;
}

void recall(State& state, PoolState& pool, const PoolMemory& memory) {
  pool.holds = {.reservation = slot_in(state, memory.reserved_for, Phase::waiting),
                .own_group = slot_in(state, memory.holds_own_group, Phase::waiting),
                .borrowers = slot_in(state, memory.holds_borrowers, Phase::waiting)};
  std::vector<int> reserved;
  for (const std::string& name : memory.reserved_nodes) {
    const auto at = state.catalog->node(name);
    if (at && at->pool == pool.index && pool.holds.reservation != none)
      reserved.push_back(at->node);
  }
  pool.fleet.reserve(reserved);
  for (const GroupMemory& group : memory.groups) {
    const int account = account_named(state, pool, group.group, group.for_workspaces);
    if (account == none) continue;
    pool.tabs[account].repaid = group.repaid;
    pool.tabs[account].take_back = group.take_back;
  }
}

// Keeps what was learned of requests, and what was about to be rebalanced. A group whose Min has
// changed is rebalanced too.
bool carry_over(const State& before, State& state, PoolState& pool) {
  const auto index = before.catalog->pool(state.settings(pool).name);
  if (!index) return false;
  const PoolState& old = before.pools[*index];
  for (int account = 0; account < pool.on_demand; ++account) {
    Tab& tab = pool.tabs[account];
    const int was =
        account_named(before, old, state.site().groups[tab.group].name, tab.for_workspaces);
    const bool changed = was == none || old.books[was].min != pool.books[account].min ||
                         old.books[was].budgeted != pool.books[account].budgeted;
    if (changed || old.to_rebalance.contains(was)) pool.to_rebalance.insert(account);
    tab.work_ended = changed || old.tabs[was].work_ended;
  }
  if (!std::ranges::equal(old.fleet.devices(), pool.fleet.devices())) return false;
  pool.mix = old.mix;
  return true;
}

void relearn_mix(const State& state, PoolState& pool) {
  for (int slot = 0; slot < state.works.size(); ++slot) {
    const Line& line = state.lines[state.works[slot].line];
    if (line.ask.pool != pool.index || line.options.empty()) continue;
    pool.mix.observe(line.options.front().need, line.ask.workers, pool.fleet);
  }
}

}  // namespace

Result<State> restore(Site site, const Memory& memory, std::vector<Work> live,
                      const State* before) {
  State state = empty_state(std::move(site), memory);
  if (before != nullptr) state.changes = before->changes;
  std::ranges::sort(live, {},
                    [](const Work& it) { return std::pair(it.progress.start_order, it.id); });
  std::vector<int> unsaved;
  for (Work& work : live) {
    TRY(check_names(*state.catalog, work.id, *work.request));
    if (work.next) TRY(check_names(*state.catalog, work.id, *work.next));
    const auto terms = [](const Progress& it) {
      return std::pair(it.loans.size(), it.on_workspace_min);
    };
    const auto recorded = terms(work.progress);
    Work& resumed = admit(state, {.id = work.id,
                                  .request = std::move(work.request),
                                  .next = std::move(work.next),
                                  .progress = std::move(work.progress)});
    resume(state, resumed);
    if (work.changed || terms(resumed.progress) != recorded) unsaved.push_back(resumed.slot);
  }
  for (int slot = 0; slot < state.works.size(); ++slot) {
    Work& work = state.works[slot];
    const int claimant = slot_in(state, work.progress.victim_of, Phase::claiming);
    if (claimant != none) set_claimant(state, work, claimant);
    work.changed = false;
  }
  state.changed.clear();
  for (const int slot : unsaved) state.touch(state.works[slot]);

  for (const PoolMemory& pool : memory.pools) {
    if (const auto index = state.catalog->pool(pool.pool)) recall(state, state.pools[*index], pool);
  }
  for (PoolState& pool : state.pools) {
    if (before == nullptr || !carry_over(*before, state, pool)) relearn_mix(state, pool);
  }
  for (PoolState& pool : state.pools) inspect_pool(state, pool);
  return state;
}

Memory memory_of(const State& state) {
  Memory memory{.now = state.now, .sequence = state.sequence, .last_loan = state.last_loan};
  const auto id_of = [&](int slot) {
    return slot == none ? std::nullopt : std::optional(state.works[slot].id);
  };
  for (const PoolState& pool : state.pools) {
    PoolMemory kept{.pool = state.settings(pool).name,
                    .reserved_for = id_of(pool.holds.reservation),
                    .holds_own_group = id_of(pool.holds.own_group),
                    .holds_borrowers = id_of(pool.holds.borrowers)};
    for (int node = 0; node < pool.fleet.size(); ++node) {
      const Condition& it = pool.fleet[node].condition;
      if (pool.fleet[node].reserved) kept.reserved_nodes.push_back(it.node);
      if (it.down || !it.takes_work() || !it.faulty.empty() || !it.excluded.empty() ||
          !it.foreign.empty() || !it.maintenance.empty()) {
        memory.conditions.push_back(it);
      }
    }
    for (const Tab& tab : pool.tabs) {
      if (tab.repaid.empty() && !tab.take_back) continue;
      kept.groups.push_back(
          {state.site().groups[tab.group].name, tab.for_workspaces, tab.repaid, tab.take_back});
    }
    memory.pools.push_back(std::move(kept));
  }
  return memory;
}

}  // namespace tenure::scheduler
