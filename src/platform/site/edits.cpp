#include "platform/site/edits.hpp"

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "platform/apps/workspaces.hpp"
#include "platform/site/applied.hpp"
#include "platform/site/machines.hpp"
#include "platform/site/people.hpp"
#include "platform/site/stored.hpp"
#include "platform/storage/owners.hpp"
#include "platform/tenancy/members.hpp"
#include "platform/tenancy/uses.hpp"
#include "site/merge.hpp"
#include "site/yaml_text.hpp"

namespace tenure::platform {
namespace {

// What would otherwise pass to the next group or project of the same name.
Result<> let_go(const Write& write, List list, const std::string& name) {
  TRY(release_storage(write, list, name));
  if (list == lists::groups) return remove_members(write, Membership::group_member, name);
  if (list != lists::projects) return {};
  TRY(remove_members(write, Membership::project_member, name));
  TRY(remove_members(write, Membership::project_group, name));
  TRY(forget_workspaces_of(write, name));
  // Its use still counts against the allowances above it.
  TRY(
      write.db.execute("UPDATE stretches SET project = coalesce((SELECT nullif(parent, '') FROM "
                       "projects WHERE name = $1), 'deleted:' || project) WHERE project = $1",
                       {name}));
  return write.db.execute("UPDATE workloads SET project = 'deleted:' || project WHERE project = $1",
                          {name});
}

}  // namespace

Result<> put_entry(const Write& write, List list, json::value entry) {
  json::object file;
  file[list.key].emplace_array().push_back(std::move(entry));
  const YamlDocument document{.root = std::move(file)};
  TRY(change_site(write, TRY(site::merge(TRY(stored_site(write)), document))));
  return {};
}

Result<> create_entry(const Write& write, List list, json::value entry) {
  const std::string name(entry.at("name").as_string());
  TRY(site::check_name(name));
  if (TRY(entry_named(write, list, name))) {
    return fail(Fault::conflict, "there is already a {} {}", list.noun, in_quotes(name));
  }
  return put_entry(write, list, std::move(entry));
}

Result<> remove_entry(const Write& write, List list, const std::string& name) {
  TRY(find_entry(write, list, name));
  const site::SiteFile file = TRY(stored_site(write));
  TRY(check_unused(write, file, list, name));
  TRY(let_go(write, list, name));
  json::value whole = to_json(file);
  json::array& entries = whole.at(list.key).as_array();
  entries.erase(std::ranges::find_if(
      entries, [&](const json::value& entry) { return entry.at("name").as_string() == name; }));
  TRY(change_site(write, {TRY(from_json<site::SiteFile>(whole, as_stored))}));
  return {};
}

Result<> remove_budget(const Write& write, const std::string& group, const std::string& pool) {
  TRY(find_entry(write, lists::groups, group));
  site::SiteFile file = TRY(stored_site(write));
  auto& budgets = std::ranges::find(file.groups, group, &site::Group::name)->budgets;
  if (std::erase_if(budgets, [&](const site::Budget& it) { return it.pool == pool; }) == 0) {
    return fail(Fault::not_found, "group {} has no budget in pool {}", group, in_quotes(pool));
  }
  TRY(change_site(write, {std::move(file)}));
  return {};
}

Result<> create_personal_project(const Write& write, const std::string& name) {
  if (name == first_name) {
    return fail(Fault::refused, "work that names no project goes to '{}'; choose another name",
                name);
  }
  if (!TRY(entry_named(write, lists::personal_projects, ""))) {
    return fail(Fault::refused,
                "this site has no personal projects. An admin can allow them with "
                "`personal_projects` in a site file");
  }
  const store::Rows owned =
      TRY(write.db.query("SELECT count(*) FROM projects WHERE owner = $1", {write.caller.name}));
  if (owned.at(0).integer(0) >= most_personal_projects) {
    return fail(Fault::refused, "you have {} personal projects, which is the limit; delete one",
                owned[0].integer(0));
  }
  return create_entry(write, lists::projects,
                      json::object{{"name", name}, {"owner", write.caller.name}});
}

Result<std::string> export_site(const Transaction& transaction) {
  site::SiteFile file = TRY(stored_site(transaction));
  file.users = TRY(users_as_listed(transaction));
  TRY(add_members(transaction, file));
  return site::to_yaml(site::tidied(to_json(file)));
}

}  // namespace tenure::platform
