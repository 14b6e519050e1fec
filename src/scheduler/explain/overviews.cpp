#include "scheduler/explain/overviews.hpp"

#include <algorithm>

#include "base/contains.hpp"
#include "scheduler/budgets/backing.hpp"
#include "scheduler/cycle.hpp"
#include "scheduler/explain/reasons.hpp"
#include "scheduler/rules/order.hpp"

namespace tenure::scheduler {
namespace {

void list(std::vector<QueueEntry>& lane, const Work& work, Rule rule) {
  const Request& request = *work.request;
  lane.push_back({.position = static_cast<int>(lane.size()) + 1,
                  .workload = work.id,
                  .kind = request.kind,
                  .tier = request.tier,
                  .user = request.user,
                  .group = request.group,
                  .project = request.project,
                  .queue = request.queue,
                  .gpus = request.gpus * request.workers,
                  .models = request.models,
                  .entered = work.progress.entered,
                  .rule = rule});
}

struct Placed {
  bool barred = false;  // it waits behind all that its limits allow
  Standing standing = Standing::borrowing;
  Precedence precedence;
  int work = none;
  Rule rule = Rule::room;

  friend auto operator<=>(const Placed&, const Placed&) = default;
};

std::vector<Placed> standard_order(State& state, const PoolState& pool) {
  int longest_backlog = 0;
  for (const int group : pool.waiting_groups)
    longest_backlog = std::max(longest_backlog, backlog_of(pool, group));
  std::vector<Placed> order;
  for (const auto& [ask, line] : state.line_of) {
    if (ask.pool != pool.index) continue;
    for (const Ticket& ticket : state.lines[line].standard) {
      const Verdict verdict = judge(state, {line, ticket});
      Precedence precedence{.arrival = ticket.arrival};
      if (verdict.allowed) {
        precedence = between_groups(state, pool, ask.group, verdict.standing,
                                    precedence_of(state, *verdict.bid, ticket.arrival, false),
                                    longest_backlog);
      }
      order.push_back(
          {!verdict.allowed, verdict.standing, precedence, ticket.work, rule_of(state, verdict)});
    }
  }
  std::ranges::sort(order);
  return order;
}

}  // namespace

Lanes lanes_of(State state, int pool) {
  decide(state);
  const PoolState& queued = state.pools[pool];
  Lanes lanes{.pool = state.settings(queued).name};
  for (const int slot : queued.claims) {
    const Work& work = state.works[slot];
    list(work.progress.express != 0 ? lanes.express : lanes.standard, work, Rule::victims_leaving);
  }
  for (const auto& [order, slot] : queued.express) {
    const Work& work = state.works[slot];
    list(lanes.express, work, rule_of(state, judge(state, applicant_of(work))));
  }
  for (const Placed& placed : standard_order(state, queued)) {
    list(lanes.standard, state.works[placed.work], placed.rule);
  }
  return lanes;
}

std::vector<Balance> balances_of(const State& state) {
  const std::vector<Group>& groups = state.site().groups;
  std::vector<Balance> balances;
  for (const PoolState& pool : state.pools) {
    for (const Group& group : groups) {
      Balance& balance = balances.emplace_back(state.settings(pool).name, group.name);
      for (const Budget& budget : group.budgets) {
        if (budget.pool == balance.pool && !budget.max.gpus.is_unlimited())
          balance.max_gpus = budget.max.gpus;
      }
    }
    for (int index = 0; index < pool.on_demand; ++index) {
      const Account& account = pool.books[index];
      Balance& balance = balances[pool.index * groups.size() + pool.tabs[index].group];
      balance.min += account.min;
      balance.lent += account.lent;
      balance.on_offer += account.offer();
      balance.recalling = balance.recalling || account.recalling;
    }
  }
  for (const auto& [id, slot] : state.slots) {
    const Work& work = state.works[slot];
    if (work.tier() != Tier::quota) continue;
    const Progress& progress = work.progress;
    const Ask& ask = state.ask_of(work);
    Balance& balance = balances[ask.pool * groups.size() + ask.group];
    if (work.phase() < Phase::running) ++balance.waiting;
    if (work.phase() == Phase::waiting) continue;
    balance.use += work.charge;
    if (work.phase() == Phase::leaving) balance.leaving += work.charge;
    if (progress.guaranteed) balance.guaranteed += work.charge;
    balance.commons += progress.commons;
    balance.unbacked += progress.unbacked;
    balance.borrowed += backing_of(work) - progress.commons - progress.unbacked;
  }
  return balances;
}

std::vector<WindowView> windows_of(const State& state) {
  std::vector<WindowView> views;
  for (int index = 0; index < std::ssize(state.timetables); ++index) {
    const Plan& plan = state.site().plans[index];
    if (!plan.windows) continue;
    WindowView view{.plan = plan.name,
                    .queues = plan.queues,
                    .open = plan.windows->open_at(state.now),
                    .reap = plan.reap,
                    .changes = plan.windows->next_change(state.now)};
    for (const auto& [id, slot] : state.slots) {
      const Work& work = state.works[slot];
      const bool subject = contains(state.lines[work.line].timetables, index);
      if (subject && work.phase() == Phase::running) view.running.push_back(id);
    }
    std::ranges::sort(view.running);
    views.push_back(std::move(view));
  }
  return views;
}

}  // namespace tenure::scheduler
