#include <unordered_map>

#include "site/compile.hpp"

namespace tenure::site {
namespace {

using Parents = std::unordered_map<std::string_view, std::string_view>;

Result<> check_ancestors(const Project& project, const Parents& parents, const At& at) {
  std::string chain = project.name;
  std::size_t ancestors = 0;
  Names seen{project.name};
  for (auto up = parents.find(project.name); up != parents.end(); up = parents.find(up->second)) {
    chain += fmt::format(" -> {}", up->second);
    if (!seen.emplace(up->second).second) return at.fail("the parents form a cycle: {}", chain);
    if (++ancestors > most_ancestors) {
      return at.fail("its ancestors pass the limit of {}: {}", most_ancestors, chain);
    }
  }
  return {};
}

}  // namespace

Result<std::vector<scheduler::Project>> compile_projects(const SiteFile& file, const At& at) {
  const Names groups = names_of(file.groups);
  const Names plans = names_of(file.plans);
  const Names names = names_of(file.projects);
  Parents parents;
  std::vector<scheduler::Project> projects;
  for (const Project& project : file.projects) {
    const At here = at[project.name];
    if (!project.group) return here.fail("the key 'group' is missing");
    TRY((here / "group").known("group", *project.group, groups));
    if (project.plan) TRY((here / "plan").known("plan", *project.plan, plans));
    if (project.parent) {
      TRY((here / "parent").known("project", *project.parent, names));
      parents.emplace(project.name, *project.parent);
    }
    scheduler::Project made{
        .name = project.name,
        .group = *project.group,
        .parent = project.parent.value_or(""),
        .plan = project.plan.value_or(""),
        .per_user = project.per_user.value_or(Amounts{}).or_else(Resources::unlimited())};
    for (const auto& [user, quota] : project.user_quotas) {
      TRY((here / "user_quotas" / user).label(user));
      if (quota) made.user_quotas.emplace(user, quota->or_else(made.per_user));
    }
    projects.push_back(std::move(made));
  }
  for (const Project& project : file.projects) {
    TRY(check_ancestors(project, parents, at[project.name] / "parent"));
  }
  return projects;
}

}  // namespace tenure::site
