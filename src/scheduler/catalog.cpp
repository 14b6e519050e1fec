#include "scheduler/catalog.hpp"

#include <algorithm>
#include <set>

#include "base/contains.hpp"
#include "base/nearest.hpp"

namespace tenure::scheduler {
namespace {

template <class Named>
std::unordered_map<std::string, int> index_of(const std::vector<Named>& things) {
  std::unordered_map<std::string, int> index;
  for (const Named& thing : things) index.emplace(thing.name, index.size());
  return index;
}

template <class Value>
Result<Value> look_up(const std::unordered_map<std::string, Value>& index, std::string_view kind,
                      std::string_view name, Fault fault) {
  if (const auto found = index.find(std::string(name)); found != index.end()) return found->second;
  std::set<std::string_view> names;
  for (const auto& [known, value] : index) names.insert(known);
  return fail(fault, "{}", unknown_name(kind, name, names));
}

struct TimeRule {
  std::string_view kind;
  std::string_view name;
  TimeLimits limits;
};

// `rules` are nearest first, and the nearest default wins.
Result<std::optional<Duration>> time_limit_under(const std::vector<TimeRule>& rules,
                                                 std::optional<Duration> asked) {
  std::optional<Duration> limit = asked;
  for (const TimeRule& rule : rules) {
    if (!limit) limit = rule.limits.by_default;
  }
  for (const auto& [kind, name, limits] : rules) {
    if (!limits.longest || (limit && limit <= limits.longest)) continue;
    if (asked) {
      return fail(Fault::refused,
                  "time_limit is {}, and {} {} allows at most {}. Ask for less, or use another {}.",
                  to_text(*asked), kind, name, to_text(*limits.longest), kind);
    }
    limit = limits.longest;
  }
  return limit;
}

}  // namespace

Catalog::Catalog(Site described) : site(std::move(described)) {
  if (std::ranges::find(site.queues, default_queue, &Queue::name) == site.queues.end()) {
    site.queues.push_back({.name = std::string(default_queue)});
  }
  pools_ = index_of(site.pools);
  queues_ = index_of(site.queues);
  groups_ = index_of(site.groups);
  projects_ = index_of(site.projects);
  const Index plans = index_of(site.plans);
  for (const Project& project : site.projects) {
    parents_.push_back(project.parent.empty() ? none : projects_.at(project.parent));
    plans_.push_back(project.plan.empty() ? none : plans.at(project.plan));
  }
  for (int pool = 0; pool < std::ssize(site.pools); ++pool) {
    int node = 0;
    for (const Node& each : site.pools[pool].nodes) nodes_[each.name] = {pool, node++};
  }
  for (int queue = 0; queue < std::ssize(site.queues); ++queue) {
    if (site.queues[queue].preemptible) preemptible_queues.push_back(queue);
  }
}

Result<int> Catalog::pool(std::string_view name) const {
  return look_up(pools_, "pool", name, Fault::not_found);
}

Result<int> Catalog::group(std::string_view name) const {
  return look_up(groups_, "group", name, Fault::not_found);
}

Result<Catalog::Location> Catalog::node(std::string_view name) const {
  return look_up(nodes_, "node", name, Fault::not_found);
}

Result<Catalog::Address> Catalog::address(const Request& request) const {
  Address address;
  std::string_view group = request.group;
  if (!request.project.empty()) {
    address.project = TRY(look_up(projects_, "project", request.project, Fault::invalid));
    group = site.projects[address.project].group;
  }
  if (group.empty()) return fail(Fault::invalid, "a workload needs a project or a group");
  address.group = TRY(look_up(groups_, "group", group, Fault::invalid));
  const std::string_view queue = request.queue.empty() ? default_queue : request.queue;
  address.queue = TRY(look_up(queues_, "queue", queue, Fault::invalid));
  if (!request.pool.empty()) {
    address.pool = TRY(look_up(pools_, "pool", request.pool, Fault::invalid));
    return address;
  }
  for (address.pool = 0; address.pool < std::ssize(site.pools); ++address.pool) {
    if (admits(address.pool, address.group)) return address;
  }
  return fail(Fault::refused, "no pool is open to group {}", group);
}

Result<Request> Catalog::complete(Request request) const {
  TRY(check_form(request));
  const Address found = TRY(address(request));
  const Pool& pool = site.pools[found.pool];
  const Queue& queue = site.queues[found.queue];
  request.pool = pool.name;
  request.queue = queue.name;
  request.group = site.groups[found.group].name;
  request.protected_ = request.tier == Tier::quota
                           ? request.protected_.value_or(request.kind != Kind::job)
                           : request.tier == Tier::on_demand;
  if (const Duration longest = std::max(pool.grace, pool.longest_grace); request.grace > longest) {
    return fail(Fault::refused, "grace is {}, and pool {} allows at most {}",
                to_text(*request.grace), pool.name, to_text(longest));
  }
  if (request.kind == Kind::job) {
    std::vector<TimeRule> rules{{"queue", queue.name, queue.time_limits}};
    for (const int project : lineage(found.project)) {
      if (plans_[project] == none) continue;
      const Plan& plan = site.plans[plans_[project]];
      rules.push_back({"plan", plan.name, plan.time_limits});
    }
    request.time_limit = TRY(time_limit_under(rules, request.time_limit));
  }
  return request;
}

std::vector<int> Catalog::lineage(int project) const {
  std::vector<int> projects;
  for (; project != none; project = parents_[project]) projects.push_back(project);
  return projects;
}

bool Catalog::binds(int plan, int queue) const {
  const std::string& name = site.queues[queue].name;
  return name != default_queue && contains(site.plans[plan].queues, name);
}

bool Catalog::is_bound(int queue) const {
  for (int plan = 0; plan < std::ssize(site.plans); ++plan) {
    if (binds(plan, queue)) return true;
  }
  return false;
}

bool Catalog::admits(int pool, int group) const {
  const std::vector<std::string>& dedicated = site.pools[pool].groups;
  return dedicated.empty() || contains(dedicated, site.groups[group].name);
}

}  // namespace tenure::scheduler
