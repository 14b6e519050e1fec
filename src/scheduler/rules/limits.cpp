#include "scheduler/rules/limits.hpp"

#include <algorithm>

namespace tenure::scheduler {
namespace {

// Meters with the same rule, owner, scope and user are one.
int meter_for(State& state, const Meter& meter, int scope, const std::string& user = {}) {
  const auto [entry, is_new] = state.meter_of.try_emplace({meter.rule, meter.owner, scope, user},
                                                          static_cast<int>(state.meters.size()));
  if (is_new) state.meters.push_back(meter);
  return entry->second;
}

void attach_max(State& state, Line& line) {
  const Ask& ask = line.ask;
  for (const Budget& budget : state.site().groups[ask.group].budgets) {
    if (budget.pool != state.site().pools[ask.pool].name) continue;
    if (budget.max == Resources::unlimited()) return;
    Meter max{.cap = budget.max, .rule = Rule::max, .owner = ask.group};
    line.meters.push_back(meter_for(state, max, 2 * ask.pool));
    if (ask.workspace || !budget.for_workspaces.any()) return;
    // Otherwise jobs that borrow could fill the Max, and keep workspaces from their own Min.
    max.cap -= budget.for_workspaces;
    max.less_workspaces = true;
    line.meters.push_back(meter_for(state, max, 2 * ask.pool + 1));
  }
}

}  // namespace

Resources user_quota(const Project& project, const std::string& user) {
  const auto own = project.user_quotas.find(user);
  return own == project.user_quotas.end() ? project.per_user : own->second;
}

void attach_limits(State& state, Line& line) {
  const Ask& ask = line.ask;
  const Catalog& catalog = *state.catalog;
  if (ask.project != none) {
    const Resources quota = user_quota(catalog.site.projects[ask.project], ask.user);
    if (quota != Resources::unlimited()) {
      const Meter meter{.cap = quota, .rule = Rule::user_quota, .owner = ask.project};
      line.meters.push_back(meter_for(state, meter, 0, ask.user));
    }
  }
  for (const int project : catalog.lineage(ask.project)) {
    if (catalog.site.projects[project].is_spent) line.spent = project;
    const int index = catalog.plan_of(project);
    if (index == none) continue;
    const Plan& plan = catalog.site.plans[index];
    if (plan.cap != Resources::unlimited()) {
      line.meters.push_back(meter_for(state, {.cap = plan.cap, .owner = project}, 0));
    }
    if (plan.windows && catalog.binds(index, ask.queue)) line.timetables.push_back(index);
  }
  if (ask.tier == Tier::quota) attach_max(state, line);
  if (catalog.site.groups[ask.group].order == MemberOrder::least_held) {
    const Meter held{.cap = Resources::unlimited(), .rule = Rule::room, .owner = ask.group};
    line.holdings = meter_for(state, held, ask.pool, ask.user);
  }
}

Resources ceiling(const PoolState& pool, Nodes nodes, const Ask& ask, const Resources& charge) {
  const Books& idle = pool.idle(nodes);
  const int account = account_for(pool, idle, ask, charge);
  if (account == none) return Resources::unlimited();
  const Resources uncounted = Resources::unlimited() - idle[account].budgeted;
  return idle[account].min + idle.supply(account, ask.takes_loans) + uncounted;
}

int workers_in(const PoolState& pool, Nodes nodes, const Need& need, int most) {
  if (need.node != none) {
    const Fleet::Host& host = pool.fleet[need.node];
    if (nodes == Nodes::as_built) return need.workers_in(host.built, true, most);
    return host.in_service ? need.workers_in(host.whole, true, most) : 0;
  }
  std::int64_t total = 0;
  for (const Fleet::Shape& shape : pool.shapes(nodes)) {
    total += std::int64_t{shape.nodes} * need.workers_in(shape.room, true, most);
  }
  return static_cast<int>(std::min<std::int64_t>(total, most));
}

std::optional<Outgrown> outgrows(const State& state, const Line& line, const Option& option,
                                 Nodes nodes) {
  const Ask& ask = line.ask;
  const PoolState& pool = state.pools[ask.pool];
  if (workers_in(pool, nodes, option.need, ask.workers) < ask.workers)
    return Outgrown{Outgrown::What::nodes};
  for (const int index : line.meters) {
    if (!option.charge.fits_in(state.meters[index].cap))
      return Outgrown{Outgrown::What::meter, index};
  }
  if (option.charge.fits_in(ceiling(pool, nodes, ask, option.charge))) return std::nullopt;
  return Outgrown{Outgrown::What::budget};
}

void measure_options(const State& state, Line& line) {
  for (Option& option : line.options) {
    option.too_big = outgrows(state, line, option, Nodes::in_service).has_value();
  }
}

std::optional<Hold> over_limit(const State& state, const Line& line, const Resources& charge) {
  if (line.spent != none) return Hold{Rule::allowance, line.spent};
  for (const int plan : line.timetables) {
    if (!state.timetables[plan].open) return Hold{Rule::window, plan};
  }
  for (const int index : line.meters) {
    const Meter& meter = state.meters[index];
    if (!(meter.use + charge).fits_in(meter.cap)) return Hold{meter.rule, index};
  }
  return std::nullopt;
}

}  // namespace tenure::scheduler
