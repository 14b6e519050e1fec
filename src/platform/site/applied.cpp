#include "platform/site/applied.hpp"

#include "backends/backend.hpp"
#include "base/yaml.hpp"
#include "platform/live.hpp"
#include "platform/site/entries.hpp"
#include "platform/site/machines.hpp"
#include "platform/site/people.hpp"
#include "platform/site/stored.hpp"
#include "platform/storage/owners.hpp"
#include "platform/usage/allowances.hpp"
#include "site/compile.hpp"
#include "site/merge.hpp"

namespace tenure::platform {
namespace {

constexpr MilliGpu first_personal_gpus = one_gpu;

std::vector<std::string> notes_on_cluster(const scheduler::Site& site,
                                          const backends::Inventory& inventory) {
  std::vector<std::string> notes;
  for (const scheduler::Pool& pool : site.pools) {
    if (!pool.nodes.empty() || pool.name == first_name) continue;
    notes.push_back(
        fmt::format("Pool '{0}' has no nodes: none has the label tenure/pool={0}.", pool.name));
  }
  std::set<std::string> unknown;
  for (const backends::Machine& machine : inventory.machines) unknown.insert(machine.pool);
  unknown.erase("");
  for (const scheduler::Pool& pool : site.pools) unknown.erase(pool.name);
  for (const std::string& name : unknown) {
    notes.push_back(fmt::format(
        "Nodes with the label tenure/pool={} are unused: there is no such pool.", name));
  }
  return notes;
}

std::vector<std::string> notes_on(const scheduler::Site& site,
                                  const backends::Inventory& inventory) {
  if (inventory.is_cluster) return notes_on_cluster(site, inventory);
  const std::string& home = site.pools.front().name;
  std::vector<std::string> notes;
  if (home != first_name) {
    notes.push_back(
        fmt::format("This machine is in pool '{}', since '{}' has no budgets.", home, first_name));
  }
  for (const scheduler::Pool& pool : site.pools) {
    if (!pool.nodes.empty() || pool.name == first_name) continue;
    notes.push_back(fmt::format(
        "Pool '{}' has no nodes: this machine is in '{}', and `nodes` are for simulation only.",
        pool.name, home));
  }
  return notes;
}

Result<> check_capacity(const scheduler::Site& site, const SourceLines& lines,
                        const backends::Inventory& inventory) {
  Result<> fits = site::check_capacity(site, lines);
  if (fits) return {};
  for (const std::string& note : notes_on(site, inventory))
    add_sentence(fits.error().message, note);
  add_sentence(fits.error().message, no_gpu_hint(inventory));
  return fits;
}

// Work stays in the pool that it was submitted to, so the machine must not leave it behind.
Result<> check_move(const scheduler::Scheduler& scheduler, const scheduler::Site& site,
                    const backends::Inventory& inventory) {
  const std::string& from = scheduler.site().pools.front().name;
  const std::string& to = site.pools.front().name;
  const bool any_moves = std::ranges::count(inventory.machines, "", &backends::Machine::pool) != 0;
  if (from == to || !any_moves || scheduler.workloads().empty()) return {};
  return fail(Fault::conflict,
              "these budgets would move {2} from pool '{0}' to '{1}', but work is live in "
              "'{0}'. Let it end, or give the budgets in '{0}'",
              from, to,
              inventory.is_cluster ? "the nodes with no label tenure/pool" : "this machine");
}

site::SiteFile without_people(site::SiteFile file) {
  file.users.clear();
  for (site::Group& group : file.groups) group.members.clear();
  for (site::Project& project : file.projects) {
    project.members.clear();
    project.member_groups.clear();
  }
  return file;
}

bool concerns_scheduler(const std::vector<std::string>& changed) {
  return std::ranges::any_of(changed, [](const std::string& list) {
    return list != lists::policy.key && list != lists::grants.key && list != "storage" &&
           list != "images" && list != "scratch" && list != "term" && list != "retention";
  });
}

}  // namespace

Result<> create_first_site(const Transaction& transaction) {
  const std::string name(first_name);
  if (TRY(entry_named(transaction, lists::pools, name))) return {};
  const site::SiteFile first{.pools = {{{name}}},
                             .plans = {{{"personal"}, {first_personal_gpus}}},
                             .groups = {{{{name}}}},
                             .projects = {{{{name}, name}}},
                             .personal_projects = {{"personal", name}}};
  TRY(store_site(transaction, nullptr, first));
  return {};
}

Result<scheduler::Site> load_site(const Transaction& transaction,
                                  const backends::Inventory& inventory) {
  scheduler::Site site = TRY(site::compile(TRY(stored_site(transaction))));
  place_machines(site, inventory);
  TRY(mark_spent(transaction, site));
  return site;
}

Result<Applied> apply_site(const Write& write, std::string_view text, Intent intent) {
  const YamlDocument document = TRY(parse_yaml(text));
  site::SiteFile current = TRY(stored_site(write));
  const json::object* keys = document.root.if_object();
  if (keys != nullptr && keys->contains("users")) current.users = TRY(users_as_listed(write));
  return change_site(write, TRY(site::merge(current, document)), intent);
}

Result<Applied> change_site(const Write& write, site::Merged merged, Intent intent) {
  const site::SiteFile& file = merged.file;
  const site::At top(merged.lines);
  scheduler::Site site = TRY(site::compile(file, merged.lines));
  const auto known = write.backend.inventory();
  const backends::Inventory& inventory = *known;
  place_machines(site, inventory);
  TRY(mark_spent(write, site));
  Applied applied{file.pools.size(), file.groups.size(), file.projects.size(),
                  notes_on(site, inventory)};

  TRY(apply_users(write, std::move(merged.file.users), top));
  TRY(check_people(write, file, top));
  const Actor actor = actor_of(write);
  const std::vector<std::string> changed = TRY(store_site(write, &actor, without_people(file)));
  TRY(apply_members(write, file, top));
  TRY(follow_site(write, actor, file, top));
  if (!concerns_scheduler(changed)) return applied;

  TRY(check_capacity(site, merged.lines, inventory));
  TRY(check_move(write.live.scheduler(), site, inventory));
  if (intent == Intent::trial) {
    TRY(scheduler::Scheduler(write.live.scheduler()).reconfigure(std::move(site)));
  } else {
    TRY(write.live.scheduler().reconfigure(std::move(site)));
    // A new pool's nodes come with their conditions.
    if (inventory.is_cluster) TRY(follow_machines(write.live.scheduler(), inventory));
  }
  return applied;
}

Result<std::int64_t> group_number(const Transaction& transaction, const std::string& group) {
  store::Rows rows =
      TRY(transaction.db.query("SELECT number FROM group_numbers WHERE name = $1", {group}));
  if (rows.empty()) {
    rows = TRY(transaction.db.query(
        "INSERT INTO group_numbers (name, number) "
        "SELECT $1, coalesce(max(number), 0) + 1 FROM group_numbers RETURNING number",
        {group}));
  }
  return rows.at(0).integer(0);
}

}  // namespace tenure::platform
