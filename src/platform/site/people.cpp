#include "platform/site/people.hpp"

#include <algorithm>

#include "platform/identity/accounts.hpp"
#include "platform/identity/policy.hpp"
#include "platform/identity/unix_accounts.hpp"
#include "platform/tenancy/members.hpp"

namespace tenure::platform {
namespace {

// With its place in the file. It is the file that is wrong if a name in it is not found.
template <class T>
Result<T> located(const site::At& at, Result<T> result) {
  if (result) return result;
  Fault& fault = result.error().fault;
  if (fault == Fault::unavailable || fault == Fault::internal) return result;
  if (fault == Fault::not_found) fault = Fault::invalid;
  return at.locate(std::move(result));
}

site::User as_listed(const User& user) {
  site::User listed{{user.name}, user.full_name, user.email};
  if (user.role != SystemRole::user) listed.role = to_word(user.role);
  if (user.source != Source::local) listed.source = to_word(user.source);
  listed.unix_account = user.unix_account;
  if (user.expires_at) listed.expires_at = to_text(*user.expires_at);
  if (user.disabled) listed.disabled = true;
  return listed;
}

Result<UserChange> change_between(const site::User& old, const site::User& user) {
  UserChange change{.role = TRY(parse_word<SystemRole>(user.role.value_or("user"))),
                    .source = TRY(parse_word<Source>(user.source.value_or("local"))),
                    .disabled = user.disabled.value_or(false)};
  if (user.full_name != old.full_name) change.full_name = user.full_name.value_or("");
  if (user.email != old.email) change.email = user.email.value_or("");
  if (user.unix_account != old.unix_account) change.unix_account = user.unix_account.value_or("");
  if (user.expires_at != old.expires_at) change.expires_at = user.expires_at.value_or("never");
  return change;
}

Result<> apply_user(const Write& write, const site::User& user) {
  const std::optional<User> old = TRY(user_named(write, user.name));
  const site::User listed = old ? as_listed(*old) : site::User{};
  if (old && to_json_text(listed) == to_json_text(user)) return {};
  const UserChange change = TRY(change_between(listed, user));
  if (change.unix_account && user.unix_account) TRY(check_unix_account(*user.unix_account));
  TRY((old ? change_user : add_user)(write, actor_of(write), user.name, change));
  return {};
}

Result<> apply_roles(const Write& write, Membership kind, const std::string& holder,
                     const site::Members& members, const site::At& at) {
  for (const auto& [name, role] : members) {
    TRY(located(at / name, set_member(write, {kind, holder, name}, role)));
  }
  return {};
}

}  // namespace

Result<std::vector<site::User>> users_as_listed(const Transaction& transaction) {
  std::vector<site::User> users;
  for (UserFilter rest;;) {
    const std::vector<User> page = TRY(list_users(transaction, rest));
    if (page.empty()) return users;
    std::ranges::transform(page, std::back_inserter(users), as_listed);
    rest.after = page.back().id;
  }
}

Result<> add_members(const Transaction& transaction, site::SiteFile& file) {
  std::map<std::pair<Membership, std::string>, site::Members> all;
  for (const store::Row& row :
       TRY(transaction.db.query("SELECT kind, holder, name, level FROM members", {}))) {
    const Membership kind = TRY(parse_word<Membership>(row.text(0)));
    all[{kind, row.text(1)}][row.text(2)] = static_cast<MemberRole>(row.integer(3));
  }
  for (site::Group& group : file.groups) {
    group.members = std::move(all[{Membership::group_member, group.name}]);
  }
  for (site::Project& project : file.projects) {
    project.members = std::move(all[{Membership::project_member, project.name}]);
    project.member_groups = std::move(all[{Membership::project_group, project.name}]);
  }
  return {};
}

Result<> apply_users(const Write& write, std::vector<site::User> users, const site::At& top) {
  // New users keep the file's order. Admins come last, so that one can step down for another.
  std::vector<site::User> admins;
  for (site::User& user : users) {
    const std::optional<User> old = TRY(user_named(write, user.name));
    if (old && old->role == SystemRole::admin) {
      admins.push_back(std::move(user));
    } else {
      TRY(located((top / "users")[user.name], apply_user(write, user)));
    }
  }
  for (const site::User& user : admins) {
    TRY(located((top / "users")[user.name], apply_user(write, user)));
  }
  return {};
}

Result<> apply_members(const Write& write, const site::SiteFile& file, const site::At& top) {
  using enum Membership;
  for (const site::Group& group : file.groups) {
    const site::At at = (top / "groups")[group.name];
    TRY(apply_roles(write, group_member, group.name, group.members, at / "members"));
  }
  for (const site::Project& project : file.projects) {
    if (project.members.empty() && project.member_groups.empty()) continue;
    const site::At at = (top / "projects")[project.name];
    TRY(apply_roles(write, project_member, project.name, project.members, at / "members"));
    TRY(apply_roles(write, project_group, project.name, project.member_groups,
                    at / "member_groups"));
  }
  return {};
}

Result<> check_people(const Transaction& transaction, const site::SiteFile& file,
                      const site::At& top) {
  for (const site::Project& project : file.projects) {
    for (const auto& [user, quota] : project.user_quotas) {
      if (quota)
        TRY(located((top / "projects")[project.name] / "user_quotas" / user,
                    find_user(transaction, user)));
    }
    if (!project.owner) continue;
    TRY(located((top / "projects")[project.name] / "owner",
                find_user(transaction, *project.owner)));
  }
  for (const site::Rule& rule : file.policy) {
    TRY(located((top / "policy")[rule.name], policy_rule(transaction, rule.name)));
  }
  for (const site::Grant& grant : file.grants) {
    const site::At at = (top / "grants")[grant.name];
    TRY(located(at / "user", find_user(transaction, grant.user.value_or(""))));
    TRY(located(at / "permission", policy_rule(transaction, grant.permission.value_or(""))));
  }
  return {};
}

}  // namespace tenure::platform
