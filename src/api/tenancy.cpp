// Groups and projects, with their budgets and quotas.

#include "api/entries.hpp"
#include "api/subjects.hpp"
#include "platform/identity/users.hpp"
#include "site/site_file.hpp"

namespace tenure::api {
namespace {

namespace lists = platform::lists;

constexpr Permission read_groups{"groups.read"};
constexpr Permission manage_groups{"groups.manage"};
constexpr Permission read_projects{"projects.read"};
constexpr Permission manage_projects{"projects.manage"};
constexpr Permission delete_projects{"projects.delete"};
constexpr Permission create_personal{"projects.create_personal"};
constexpr Permission set_quotas{"projects.set_quotas"};

struct GroupPath {
  std::string group;
};
BOOST_DESCRIBE_STRUCT(GroupPath, (), (group))
using Groups = Entries<lists::groups, site::GroupSettings, platform::GroupFilter, GroupPath,
                       &GroupPath::group>;

struct ProjectPath {
  std::string project;
};
BOOST_DESCRIBE_STRUCT(ProjectPath, (), (project))
using Projects = Entries<lists::projects, site::ProjectSettings, platform::ProjectFilter,
                         ProjectPath, &ProjectPath::project>;

struct BudgetPath : GroupPath {
  std::string pool;
};
BOOST_DESCRIBE_STRUCT(BudgetPath, (GroupPath), (pool))

struct QuotaPath : ProjectPath {
  std::string member;
};
BOOST_DESCRIBE_STRUCT(QuotaPath, (ProjectPath), (member))

Result<Later<Groups::Reply>> remove_budget(const Write& write, const BudgetPath& path) {
  TRY(platform::remove_budget(write, path.group, path.pool));
  return at_once(TRY(Groups::named(write, path.group)));
}

Result<Later<Projects::Reply>> make_personal(const Write& write, const Body<site::Named>& project) {
  TRY(platform::create_personal_project(write, project.name));
  return at_once(TRY(Projects::named(write, project.name)));
}

// With null for what is left out, so that it replaces the old quota whole.
json::value in_full(const site::Amounts& quota) {
  json::value amounts = to_json(quota);
  for (const std::string_view key : keys_of<site::Amounts>()) amounts.as_object()[key];
  return amounts;
}

// `user` is empty for the quota of all who have none of their own.
Result<Later<Projects::Reply>> put_quota(const Write& write, const std::string& project,
                                         const std::string& user, json::value quota) {
  json::object entry{{"name", project}};
  (user.empty() ? entry["per_user"] : entry["user_quotas"].emplace_object()[user]) =
      std::move(quota);
  return Projects::put(write, project, std::move(entry));
}

Result<Later<Projects::Reply>> set_for_all(const Write& write, const ProjectPath& path,
                                           const Body<site::Amounts>& quota) {
  return put_quota(write, path.project, "", in_full(quota));
}

Result<Later<Projects::Reply>> lift_for_all(const Write& write, const ProjectPath& path) {
  return put_quota(write, path.project, "", nullptr);
}

Result<Later<Projects::Reply>> set_for_one(const Write& write, const QuotaPath& path,
                                           const Body<site::Amounts>& quota) {
  TRY(platform::find_user(write, path.member));
  return put_quota(write, path.project, path.member, in_full(quota));
}

Result<Later<Projects::Reply>> lift_for_one(const Write& write, const QuotaPath& path) {
  if (!TRY(Projects::named(write, path.project)).user_quotas.contains(path.member)) {
    return fail(Fault::not_found, "project {} has no quota for that user alone", path.project);
  }
  return put_quota(write, path.project, path.member, nullptr);
}

}  // namespace

Routes tenancy_routes() {
  return {
      route({"GET", "/api/v1/groups", "listGroups", filtered(read_groups),
             "The groups that the caller may see"},
            Groups::all),
      route({"POST", "/api/v1/groups", "createGroup", manage_groups, "Add a group", 201},
            Groups::create),
      route({"GET", "/api/v1/groups/{group}", "getGroup", read_groups, "One group"}, Groups::one),
      route({"PATCH", "/api/v1/groups/{group}", "updateGroup", manage_groups, "Change a group"},
            Groups::change),
      route({"DELETE", "/api/v1/groups/{group}", "deleteGroup", manage_groups,
             "Delete a group that nothing uses"},
            Groups::remove),
      route({"DELETE", "/api/v1/groups/{group}/budgets/{pool}", "deleteBudget", manage_groups,
             "Take away a group's budget in a pool"},
            remove_budget),
      route({"GET", "/api/v1/projects", "listProjects", filtered(read_projects),
             "The projects that the caller may see"},
            Projects::all),
      route({"POST", "/api/v1/projects", "createProject", manage_projects, "Add a project", 201},
            Projects::create),
      route({"GET", "/api/v1/projects/{project}", "getProject", read_projects, "One project"},
            Projects::one),
      route({"PATCH", "/api/v1/projects/{project}", "updateProject", manage_projects,
             "Change a project"},
            Projects::change),
      route({"DELETE", "/api/v1/projects/{project}", "deleteProject", delete_projects,
             "Delete a project that nothing uses"},
            Projects::remove),
      route({"POST", "/api/v1/personal-projects", "createPersonalProject", create_personal,
             "Make a project of the caller's own", 201},
            make_personal),
      route({"PUT", "/api/v1/projects/{project}/quota", "setDefaultQuota", set_quotas,
             "Set the quota of each user who has none of their own"},
            set_for_all),
      route({"DELETE", "/api/v1/projects/{project}/quota", "deleteDefaultQuota", set_quotas,
             "Lift that quota"},
            lift_for_all),
      route({"PUT", "/api/v1/projects/{project}/quotas/{member}", "setUserQuota", set_quotas,
             "Set one user's quota"},
            set_for_one),
      route({"DELETE", "/api/v1/projects/{project}/quotas/{member}", "deleteUserQuota", set_quotas,
             "Give a user the same quota as the others"},
            lift_for_one),
  };
}

}  // namespace tenure::api
