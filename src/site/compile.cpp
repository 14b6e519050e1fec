#include "site/compile.hpp"

#include <algorithm>

#include "base/contains.hpp"
#include "base/text.hpp"
#include "site/exchange.hpp"
#include "site/images.hpp"
#include "site/storage.hpp"

namespace tenure::site {
namespace {

constexpr int highest_priority = 1'000'000'000;

template <class Entries>
Result<> check_entries(const Entries& entries, std::size_t most, const At& at) {
  if (entries.size() > most) return at[entries[most].name].at_most(entries.size(), most);
  Names seen;
  for (const Named& entry : entries) {
    const At here = at[entry.name] / "name";
    TRY(here.locate(check_name(entry.name)));
    if (!seen.insert(entry.name).second) return here.fail("the name is taken");
  }
  return {};
}

// `count` makes names that the file does not spell out, and so can make one twice.
Result<> check_node_names(const Pool& pool, const scheduler::Pool& made, Names& seen,
                          const At& at) {
  auto node = made.nodes.begin();
  for (const Node& entry : pool.nodes) {
    for (int copy = 0; copy < entry.count.value_or(1); ++copy, ++node) {
      if (seen.insert(node->name).second) continue;
      return at[entry.name].fail("the site already has a node named {}", in_quotes(node->name));
    }
  }
  return at.at_most(seen.size(), most_nodes);
}

Result<scheduler::TimeLimits> compile_time_limits(const TimeLimits& limits, const At& at) {
  const scheduler::TimeLimits made{limits.default_time_limit, limits.longest_time_limit};
  constexpr std::string_view zero = "it cannot be 0; leave it out for no limit";
  if (made.by_default == Duration{}) return (at / "default_time_limit").fail("{}", zero);
  if (made.longest == Duration{}) return (at / "longest_time_limit").fail("{}", zero);
  if (made.longest && made.by_default > made.longest) {
    return (at / "default_time_limit")
        .fail("{} is over the longest_time_limit of {}", to_text(*made.by_default),
              to_text(*made.longest));
  }
  return made;
}

Result<scheduler::Queue> compile_queue(const Queue& queue, const At& at) {
  scheduler::Queue made{.name = queue.name,
                        .priority = queue.priority.value_or(0),
                        .preemptible = queue.preemptible.value_or(false),
                        .deserved = queue.deserved_gpus,
                        .models = queue.models,
                        .time_limits = TRY(compile_time_limits(queue, at))};
  TRY((at / "priority").within(made.priority, -highest_priority, highest_priority));
  TRY((at / "models").labels(made.models));
  if (made.name == scheduler::default_queue && (made.priority != 0 || made.preemptible)) {
    return at.fail("this queue always has priority 0 and is never preemptible; add another");
  }
  return made;
}

Result<std::optional<WeeklyWindows>> compile_windows(const Plan& plan, const At& at) {
  const std::string zone = plan.timezone.value_or("UTC");
  TRY((at / "timezone").locate(WeeklyWindows::parse(zone, {})));
  if (plan.windows.empty()) return std::nullopt;
  TRY((at / "windows").at_most(plan.windows.size(), most_listed));
  // One by one first, for the line of a wrong one.
  for (std::size_t i = 0; i < plan.windows.size(); ++i) {
    TRY((at / "windows")[i].locate(WeeklyWindows::parse(zone, {&plan.windows[i], 1})));
  }
  return WeeklyWindows::parse(zone, plan.windows);
}

Result<scheduler::Plan> compile_plan(const Plan& plan, const Names& queues, const At& at) {
  TRY((at / "models").labels(plan.models));
  TRY((at / "queues").all_known("queue", plan.queues, queues));
  if (plan.idle_limit == Duration::zero()) {
    return (at / "idle_limit").fail("0s would stop every workspace at once; use null for no limit");
  }
  scheduler::Plan made{.name = plan.name,
                       .cap = plan.or_else(Resources::unlimited()),
                       .models = plan.models,
                       .queues = plan.queues,
                       .reap = plan.reap.value_or(true)};
  made.windows = TRY(compile_windows(plan, at));
  made.time_limits = TRY(compile_time_limits(plan, at));
  return made;
}

Result<scheduler::Group> compile_group(const Group& group,
                                       const std::vector<scheduler::Pool>& pools, const At& at) {
  TRY((at / "funding").modest(group.funding.value_or(0)));
  scheduler::Group made{.name = group.name};
  made.order = group.order.value_or(made.order);
  for (const Budget& budget : group.budgets) {
    const At here = (at / "budgets")[budget.pool];
    if (std::ranges::count(group.budgets, budget.pool, &Budget::pool) > 1) {
      return here.fail("the group has two budgets in this pool");
    }
    made.budgets.push_back(TRY(compile_budget(budget, pools, here)));
  }
  return made;
}

Result<> check_grants(const SiteFile& file, const At& at) {
  if (file.grants.empty()) return {};
  TRY(check_entries(file.grants, most_grants, at));
  const Names projects = names_of(file.projects);
  const Names groups = names_of(file.groups);
  const Names pools = names_of(file.pools);
  for (const Grant& grant : file.grants) {
    const At here = at[grant.name];
    if (!grant.user || !grant.permission) return here.fail("it needs a 'user' and a 'permission'");
    if (grant.project) TRY((here / "project").known("project", *grant.project, projects));
    if (grant.group) TRY((here / "group").known("group", *grant.group, groups));
    if (grant.pool) TRY((here / "pool").known("pool", *grant.pool, pools));
  }
  return {};
}

}  // namespace

Result<scheduler::Site> compile(const SiteFile& file, const SourceLines& lines) {
  const At top(lines);
  TRY(check_entries(file.pools, most_pools, top / "pools"));
  TRY(check_entries(file.queues, scheduler::most_queues - 1, top / "queues"));
  TRY(check_entries(file.plans, most_plans, top / "plans"));
  TRY(check_entries(file.groups, most_groups, top / "groups"));
  TRY(check_entries(file.projects, most_projects, top / "projects"));
  if (file.exchange) TRY(check_exchange(*file.exchange, top / "exchange"));
  if (file.storage) TRY(check_storage(*file.storage, top / "storage"));
  if (file.images) TRY(check_images(*file.images, top / "images"));
  if (file.scratch) TRY(check_scratch(*file.scratch, top / "scratch"));
  if (file.term) TRY(check_term(*file.term, top / "term"));
  if (const auto& kept = file.retention;
      kept && contains(std::array{kept->logs, kept->ended_work, kept->audit_log}, Duration{})) {
    return (top / "retention").fail("0 would delete all at once; to keep it for ever, give null");
  }

  scheduler::Site site;
  const Names groups = names_of(file.groups);
  Names nodes;
  for (const Pool& pool : file.pools) {
    const At here = (top / "pools")[pool.name];
    site.pools.push_back(TRY(compile_pool(pool, groups, here)));
    TRY(check_node_names(pool, site.pools.back(), nodes, here / "nodes"));
  }
  Names queues{std::string(scheduler::default_queue)};
  for (const Queue& queue : file.queues) {
    site.queues.push_back(TRY(compile_queue(queue, (top / "queues")[queue.name])));
    queues.insert(queue.name);
  }
  for (const Plan& plan : file.plans) {
    site.plans.push_back(TRY(compile_plan(plan, queues, (top / "plans")[plan.name])));
  }
  for (const Group& group : file.groups) {
    site.groups.push_back(TRY(compile_group(group, site.pools, (top / "groups")[group.name])));
  }
  site.projects = TRY(compile_projects(file, top));
  TRY(check_grants(file, top / "grants"));
  return site;
}

}  // namespace tenure::site
