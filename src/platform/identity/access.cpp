#include "platform/identity/access.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "platform/identity/policy.hpp"
#include "store/tree.hpp"

namespace tenure::platform {
namespace {

using site::MemberRole;
using site::Role;

bool held_across_site(const Caller& caller, const std::vector<Role>& roles) {
  const auto includes = [&](Role role) {
    return role == Role::user || (role == Role::manager && caller.role == "manager");
  };
  return caller.role == admin_role || std::ranges::any_of(roles, includes);
}

// Turns a rule into SQL. Lists and single checks share it, so that they cannot disagree.
class Conditions {
 public:
  enum class Rows : std::uint8_t { one, many };

  Conditions(const Transaction& transaction, const TargetColumns& columns, std::string_view caller,
             Rows rows)
      : transaction_(transaction),
        columns_(columns),
        caller_(caller),
        rows_(rows),
        p_under_a_(store::at_or_under(transaction.db, "p", "a")) {}

  [[nodiscard]] Result<std::string> of(const PolicyRule& rule, const Caller& caller) const {
    std::string any;
    const auto add = [&](const std::string& condition) {
      if (!condition.empty()) any += fmt::format("{}({})", any.empty() ? "" : " OR ", condition);
    };
    for (const Role role : rule.roles) add(of(role));
    // Few have a grant, and the condition for one makes the database try every row.
    const store::Rows grants = TRY(transaction_.db.query(
        "SELECT name FROM grants WHERE user_name = $1 AND permission = $2 LIMIT 1",
        {caller.name, rule.name}));
    if (!grants.empty()) add(granted(rule.name));
    return any.empty() ? fmt::format("{} = ''", caller_) : "(" + any + ")";
  }

 private:
  [[nodiscard]] std::string of(Role role) const {
    switch (role) {
      case Role::project_member: return in_project(MemberRole::member);
      case Role::project_manager: return in_project(MemberRole::manager);
      case Role::project_admin: return in_project(MemberRole::admin);
      case Role::group_member: return in_group(MemberRole::member);
      case Role::group_admin: return in_group(MemberRole::admin);
      case Role::owner: return owned();
      default: return "";
    }
  }

  // From the caller's few memberships to the projects under them, and never up the tree.
  [[nodiscard]] std::string in_project(MemberRole least) const {
    if (columns_.project.empty()) return "";
    return fmt::format(
        "{0} IN (SELECT p.name FROM projects a JOIN projects p ON {1} WHERE a.name IN ("
        "SELECT m.holder FROM members m "
        "WHERE m.kind = 'project_member' AND m.name = {2} AND m.level >= {3} "
        "UNION ALL SELECT m.holder FROM members g CROSS JOIN members m "
        "WHERE g.kind = 'group_member' AND g.name = {2} "
        "AND m.kind = 'project_group' AND m.name = g.holder AND m.level >= {3} "
        "UNION ALL SELECT o.name FROM projects o WHERE o.owner = {2}) {4})",
        columns_.project, p_under_a_, caller_, std::to_underlying(least),
        rows_ == Rows::one ? fmt::format("AND p.name = {}", columns_.project) : "");
  }

  [[nodiscard]] std::string in_group(MemberRole least) const {
    if (columns_.group.empty()) return "";
    return fmt::format(
        "{} IN (SELECT m.holder FROM members m "
        "WHERE m.kind = 'group_member' AND m.name = {} AND m.level >= {})",
        columns_.group, caller_, std::to_underlying(least));
  }

  [[nodiscard]] std::string owned() const {
    if (columns_.user.empty()) return "";
    const std::string theirs = fmt::format("{} = {}", columns_.user, caller_);
    return columns_.project.empty() ? theirs : theirs + " AND " + in_project(MemberRole::member);
  }

  // `permission` is one of the policy's own names, and no user's text.
  [[nodiscard]] std::string granted(std::string_view permission) const {
    const auto or_empty = [](std::string_view column) { return column.empty() ? "''" : column; };
    return fmt::format(
        "EXISTS (SELECT 1 FROM grants g WHERE g.user_name = {} AND g.permission = '{}' "
        "AND g.group_name IN ('', {}) AND g.pool IN ('', {}) AND (g.project = '' OR EXISTS ("
        "SELECT 1 FROM projects a JOIN projects p ON {} WHERE a.name = g.project AND p.name = "
        "{})))",
        caller_, permission, or_empty(columns_.group), or_empty(columns_.pool), p_under_a_,
        or_empty(columns_.project));
  }

  const Transaction& transaction_;
  TargetColumns columns_;
  std::string_view caller_;
  Rows rows_;
  std::string p_under_a_;
};

// With the parts that its other parts imply.
Result<Target> completed(const Transaction& transaction, const Target& target) {
  if (target.workload) {
    const store::Rows rows = TRY(transaction.db.query(
        "SELECT project, group_name, pool, user_name FROM workloads WHERE id = $1",
        {target.workload->value}));
    if (rows.empty()) {
      return fail(Fault::not_found, "there is no workload {}", target.workload->value);
    }
    return Target{target.workload, rows[0].text(0), rows[0].text(1), rows[0].text(2),
                  rows[0].text(3)};
  }
  if (target.project.empty()) return target;
  const store::Rows rows = TRY(
      transaction.db.query("SELECT group_name FROM projects WHERE name = $1", {target.project}));
  Target whole = target;
  whole.group = rows.empty() ? "" : rows[0].text(0);
  return whole;
}

// Repeats only what the caller said, so that it does not tell what exists.
std::string over(const Target& target) {
  if (target.workload) return fmt::format(" for workload {}", target.workload->value);
  if (!target.project.empty()) return " in project " + in_quotes(target.project);
  if (!target.group.empty()) return " in group " + in_quotes(target.group);
  return target.user.empty() ? "" : " for user " + in_quotes(target.user);
}

}  // namespace

Result<bool> holds(const Transaction& transaction, const Caller& caller, Permission permission,
                   const Target& target) {
  if (permission.name == signed_in.name) return true;
  const PolicyRule rule = TRY(policy_rule(transaction, permission.name));
  if (permission.filters || held_across_site(caller, rule.roles)) return true;
  const Target whole = TRY(completed(transaction, target));
  const TargetColumns columns{whole.project.empty() ? "" : "t.project", "t.group_name", "t.pool",
                              "t.user_name"};
  const std::string sql =
      "SELECT 1 FROM (SELECT $2 AS project, $3 AS group_name, $4 AS pool, $5 AS user_name) t "
      "WHERE " +
      TRY(Conditions(transaction, columns, "$1", Conditions::Rows::one).of(rule, caller));
  const store::Values values{caller.name, whole.project, whole.group, whole.pool, whole.user};
  return !TRY(transaction.db.query(sql, values)).empty();
}

Result<> authorize(const Transaction& transaction, const Caller& caller, Permission permission,
                   const Target& target) {
  if (TRY(holds(transaction, caller, permission, target))) return {};
  std::vector<std::string_view> roles;
  for (const Role role : TRY(policy_rule(transaction, permission.name)).roles) {
    roles.push_back(to_word(role));
  }
  if (roles.empty()) roles.push_back(admin_role);
  return fail(Fault::forbidden, "{} does not hold the permission {}{}. It takes the role {}",
              caller.name, permission.name, over(target), listed(roles, "or"));
}

Result<std::string> within_reach(const Transaction& transaction, const Caller& caller,
                                 Permission permission, const TargetColumns& columns,
                                 std::string_view caller_parameter) {
  const PolicyRule rule = TRY(policy_rule(transaction, permission.name));
  if (held_across_site(caller, rule.roles)) return fmt::format("{} <> ''", caller_parameter);
  return Conditions(transaction, columns, caller_parameter, Conditions::Rows::many)
      .of(rule, caller);
}

}  // namespace tenure::platform
