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

struct Known {
  Names groups;
  Names plans;
  Names projects;
};

Result<scheduler::Project> ordinary(const Project& project, const Known& known, const At& at) {
  if (!project.group) return at.fail("the key 'group' is missing");
  TRY((at / "group").known("group", *project.group, known.groups));
  if (project.plan) TRY((at / "plan").known("plan", *project.plan, known.plans));
  if (project.parent) TRY((at / "parent").known("project", *project.parent, known.projects));
  return scheduler::Project{.name = project.name,
                            .group = *project.group,
                            .parent = project.parent.value_or(""),
                            .plan = project.plan.value_or("")};
}

// Use adds up from child to parent. So each user's personal projects hang under one root that has
// the plan, and making several gives no more quota. No name can clash with a root's.
class PersonalRoots {
 public:
  explicit PersonalRoots(const std::optional<PersonalProjects>& terms) : terms_(terms) {}

  [[nodiscard]] Result<> check(const Known& known, const At& at) const {
    if (!terms_) return {};
    if (!terms_->plan || !terms_->group) return at.fail("it needs both a 'plan' and a 'group'");
    TRY((at / "plan").known("plan", *terms_->plan, known.plans));
    return (at / "group").known("group", *terms_->group, known.groups);
  }

  Result<scheduler::Project> adopt(const Project& project, const std::string& owner, const At& at) {
    if (!terms_) return at.fail("it is personal, but the site has no 'personal_projects'");
    if (project.group || project.plan || project.parent) {
      return at.fail(
          "a personal project takes its group and plan from 'personal_projects', and has no "
          "parent. To make it an ordinary one, also set 'owner' to null");
    }
    TRY((at / "owner").label(owner));
    const std::string root = "~" + owner;
    const std::string group = terms_->group.value_or("");
    if (owners_.insert(owner).second) {
      roots_.push_back({.name = root, .group = group, .plan = terms_->plan.value_or("")});
    }
    return scheduler::Project{.name = project.name, .group = group, .parent = root};
  }

  [[nodiscard]] const std::vector<scheduler::Project>& roots() const { return roots_; }

 private:
  std::optional<PersonalProjects> terms_;
  Names owners_;
  std::vector<scheduler::Project> roots_;
};

Result<> add_quotas(const Project& project, scheduler::Project& made, const At& at) {
  const Allowance allowance = project.allowance.value_or(Allowance{});
  TRY((at / "allowance" / "gpu_hours").modest(allowance.gpu_hours.value_or(0)));
  TRY((at / "allowance" / "cost").modest(allowance.cost.value_or(0)));
  made.per_user = project.per_user.value_or(Amounts{}).or_else(Resources::unlimited());
  for (const auto& [user, quota] : project.user_quotas) {
    TRY((at / "user_quotas" / user).label(user));
    if (quota) made.user_quotas.emplace(user, quota->or_else(made.per_user));
  }
  return {};
}

}  // namespace

Result<std::vector<scheduler::Project>> compile_projects(const SiteFile& file, const At& top) {
  const Known known{names_of(file.groups), names_of(file.plans), names_of(file.projects)};
  PersonalRoots personal(file.personal_projects);
  TRY(personal.check(known, top / "personal_projects"));
  Parents parents;
  std::vector<scheduler::Project> projects;
  for (const Project& project : file.projects) {
    const At here = (top / "projects")[project.name];
    projects.push_back(TRY(project.owner ? personal.adopt(project, *project.owner, here)
                                         : ordinary(project, known, here)));
    TRY(add_quotas(project, projects.back(), here));
    if (project.parent) parents.emplace(project.name, *project.parent);
  }
  for (const Project& project : file.projects) {
    TRY(check_ancestors(project, parents, (top / "projects")[project.name] / "parent"));
  }
  projects.insert(projects.end(), personal.roots().begin(), personal.roots().end());
  return projects;
}

}  // namespace tenure::site
