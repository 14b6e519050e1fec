#include "platform/tenancy/uses.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "platform/live.hpp"
#include "platform/network/rules.hpp"
#include "platform/site/machines.hpp"
#include "platform/site/stored.hpp"
#include "platform/storage/owners.hpp"
#include "platform/tenancy/members.hpp"

namespace tenure::platform {
namespace {

// The things that depend on one other: "project llm".
using Uses = std::vector<std::string>;

template <class Entry, class Test>
void add(Uses& uses, std::string_view what, const std::vector<Entry>& entries, Test depends) {
  for (const Entry& entry : entries) {
    if (depends(entry)) uses.push_back(fmt::format("{} {}", what, entry.name));
  }
}

template <class Entry, class Base>
void add(Uses& uses, std::string_view what, const std::vector<Entry>& entries,
         std::optional<std::string> Base::* key, const std::string& name) {
  add(uses, what, entries, [&](const Entry& entry) { return entry.*key == name; });
}

void add_work(Uses& uses, const Write& write, std::string scheduler::Request::* key,
              const std::string& name) {
  for (const scheduler::Workload& workload : write.live.scheduler().workloads()) {
    if (workload.request.*key != name) continue;
    uses.push_back(fmt::format("workload {}", workload.id.value));
  }
}

Result<> add_lasting_work(Uses& uses, const Write& write, std::string_view column,
                          const std::string& name) {
  for (const char* noun : {"service", "deployment"}) {
    const std::string sql =
        fmt::format("SELECT name FROM {}s WHERE {} = $1 ORDER BY id", noun, column);
    for (const store::Row& row : TRY(write.db.query(sql, {name}))) {
      uses.push_back(fmt::format("{} {}", noun, row.text(0)));
    }
  }
  return {};
}

Uses of_pool(const Write& write, const site::SiteFile& file, const std::string& name) {
  Uses uses;
  if (name == first_name) uses.emplace_back("this server's own machine");
  add(uses, "the budget of group", file.groups, [&](const site::Group& group) {
    return std::ranges::count(group.budgets, name, &site::Budget::pool) != 0;
  });
  add(uses, "grant", file.grants, &site::Grant::pool, name);
  add_work(uses, write, &scheduler::Request::pool, name);
  return uses;
}

Uses of_queue(const Write& write, const site::SiteFile& file, const std::string& name) {
  Uses uses;
  // It is there whether it is listed or not.
  if (name == scheduler::default_queue) return uses;
  add(uses, "plan", file.plans,
      [&](const site::Plan& plan) { return std::ranges::count(plan.queues, name) != 0; });
  add_work(uses, write, &scheduler::Request::queue, name);
  return uses;
}

Uses of_plan(const site::SiteFile& file, const std::string& name) {
  Uses uses;
  add(uses, "project", file.projects, &site::Project::plan, name);
  if (file.personal_projects && file.personal_projects->plan == name) {
    uses.emplace_back("the site's personal_projects");
  }
  return uses;
}

Result<Uses> of_group(const Write& write, const site::SiteFile& file, const std::string& name) {
  Uses uses;
  add(uses, "project", file.projects, &site::Project::group, name);
  if (file.personal_projects && file.personal_projects->group == name) {
    uses.emplace_back("the site's personal_projects");
  }
  for (const std::string& project : TRY(holders_of(write, Membership::project_group, name))) {
    uses.push_back("the members of project " + project);
  }
  add(uses, "pool", file.pools,
      [&](const site::Pool& pool) { return std::ranges::count(pool.groups, name) != 0; });
  add(uses, "grant", file.grants, &site::Grant::group, name);
  for (const store::Row& row : TRY(write.db.query(
           "SELECT id FROM loans WHERE lender = $1 AND ended_at IS NULL ORDER BY id", {name}))) {
    uses.push_back(fmt::format("loan {}", row.integer(0)));
  }
  for (const NetworkRule& rule : TRY(network_rules(write))) {
    if (rule.from != name && rule.to_group != name) continue;
    uses.push_back(fmt::format("network rule {}", rule.id));
  }
  add_work(uses, write, &scheduler::Request::group, name);
  return uses;
}

Uses of_project(const Write& write, const site::SiteFile& file, const std::string& name) {
  Uses uses;
  add(uses, "project", file.projects, &site::Project::parent, name);
  add(uses, "grant", file.grants, &site::Grant::project, name);
  add_work(uses, write, &scheduler::Request::project, name);
  return uses;
}

Result<> add_held_work(Uses& uses, const Write& write, List list, const std::string& name) {
  for (const scheduler::Workload& workload : TRY(held_records(write))) {
    const scheduler::Request& request = workload.request;
    if ((list == lists::pools && request.pool == name) ||
        (list == lists::projects && request.project == name) ||
        (list == lists::queues && request.queue == name && name != scheduler::default_queue)) {
      uses.push_back(fmt::format("workload {}", workload.id.value));
    }
  }
  return {};
}

Result<> refuse_for(Uses uses, std::string_view noun, const std::string& name) {
  constexpr std::size_t most_named = 10;
  if (uses.empty()) return {};
  if (const std::size_t all = uses.size(); all > most_named) {
    uses.resize(most_named);
    uses.push_back(fmt::format("{} more", all - most_named));
  }
  const std::vector<std::string_view> words(uses.begin(), uses.end());
  return fail(Fault::conflict, "{} {} cannot be deleted: it is used by {}", noun, name,
              listed(words, "and"));
}

}  // namespace

Result<> check_unused(const Write& write, const site::SiteFile& file, List list,
                      const std::string& name) {
  Uses uses;
  if (list == lists::pools) uses = of_pool(write, file, name);
  if (list == lists::queues) uses = of_queue(write, file, name);
  if (list == lists::plans) uses = of_plan(file, name);
  if (list == lists::groups) uses = TRY(of_group(write, file, name));
  if (list == lists::projects) uses = of_project(write, file, name);
  TRY(add_held_work(uses, write, list, name));
  std::ranges::move(TRY(volumes_owned(write, list, name)), std::back_inserter(uses));
  if (list == lists::projects) TRY(add_lasting_work(uses, write, "project", name));
  return refuse_for(std::move(uses), list.noun, name);
}

Result<> release_user(const Write& write, const std::string& user) {
  const site::SiteFile file = TRY(stored_site(write));
  Uses uses;
  add(uses, "the personal project", file.projects, &site::Project::owner, user);
  add(uses, "a quota in project", file.projects,
      [&](const site::Project& project) { return project.user_quotas.contains(user); });
  add(uses, "grant", file.grants, &site::Grant::user, user);
  const store::Rows requests =
      TRY(write.db.query("SELECT id FROM requests WHERE user_name = $1 ORDER BY id", {user}));
  for (const store::Row& row : requests) uses.push_back(fmt::format("request {}", row.integer(0)));
  TRY(add_lasting_work(uses, write, "user_name", user));
  TRY(refuse_for(std::move(uses), "user", user));
  for (const Membership kind : {Membership::group_member, Membership::project_member}) {
    for (const std::string& holder : TRY(holders_of(write, kind, user))) {
      TRY(set_member(write, {kind, holder, user}, std::nullopt));
    }
  }
  return {};
}

}  // namespace tenure::platform
