#include "platform/identity/directory.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "platform/identity/accounts.hpp"
#include "platform/identity/secrets.hpp"
#include "platform/identity/unix_accounts.hpp"
#include "platform/log.hpp"
#include "platform/site/entries.hpp"
#include "platform/tenancy/members.hpp"

namespace tenure::platform {
namespace {

constexpr std::uint32_t first_uid_of_people = 1000;

using Roles = std::map<std::string, MemberRole>;  // by group

Roles mapped_roles(const Person& person, const DirectorySettings& settings) {
  // LDAP's names ignore case. A provider's do not, and people may be able to make groups there.
  const auto spelling = [&](const std::string& name) {
    return person.source == Source::ldap ? lower_case(name) : name;
  };
  Roles roles;
  for (const GroupMapping& mapping : settings.groups) {
    if (std::ranges::count(person.groups, spelling(mapping.directory), spelling) == 0) continue;
    const MemberRole role = mapping.admin.value_or(false) ? MemberRole::admin : MemberRole::member;
    roles[mapping.group] = std::max(roles[mapping.group], role);
  }
  return roles;
}

Result<> follow_groups(const Write& write, const Actor& actor, const Roles& roles) {
  const std::string& user = actor.user;
  const auto place_in = [&](const std::string& group) {
    return Place{Membership::group_member, group, user};
  };
  for (const store::Row& row : TRY(write.db.query(
           "SELECT group_name FROM directory_members WHERE user_name = $1 ORDER BY 1", {user}))) {
    if (roles.contains(row.text(0))) continue;
    TRY(set_member(write, actor, place_in(row.text(0)), std::nullopt));
    TRY(write.db.execute("DELETE FROM directory_members WHERE user_name = $1 AND group_name = $2",
                         {user, row.text(0)}));
  }
  for (const auto& [group, role] : roles) {
    if (!TRY(entry_named(write, lists::groups, group))) {
      log(fmt::format("The sign-in file maps to the group {}, which the site lacks.", group));
      continue;
    }
    if (!TRY(find_member(write, place_in(group)))) {
      TRY(
          write.db.execute("INSERT INTO directory_members (user_name, group_name) VALUES ($1, $2) "
                           "ON CONFLICT (user_name, group_name) DO NOTHING",
                           {user, group}));
    }
    const store::Rows given = TRY(write.db.query(
        "SELECT user_name FROM directory_members WHERE user_name = $1 AND group_name = $2",
        {user, group}));
    if (!given.empty()) TRY(set_member(write, actor, place_in(group), role));
  }
  return {};
}

// A detail that the site would not take from an admin is left out, and bars nobody.
UserChange details_of(const Person& person, const DirectorySettings& settings) {
  const auto takes = [](const UserChange& change) { return changed({}, change, {}).has_value(); };
  UserChange details{.source = person.source};
  if (takes({.full_name = person.full_name})) details.full_name = person.full_name;
  if (takes({.email = person.email})) details.email = person.email;
  if (settings.unix_account_from) details.unix_account = person.unix_account.value_or("");
  return details;
}

// The user that is already this person's, or was enrolled for them.
Result<std::optional<User>> user_of(const Transaction& transaction, const Person& person,
                                    const std::string& subject) {
  const store::Rows known =
      TRY(transaction.db.query("SELECT name FROM users WHERE subject = $1", {subject}));
  if (!known.empty()) return user_named(transaction, known[0].text(0));

  if (const Result<> valid = check_user_name(person.name); !valid) {
    return fail(Fault::forbidden, "the directory's name will not do: {}", valid.error().message);
  }
  std::optional<User> namesake = TRY(user_named(transaction, person.name));
  const store::Rows taken = TRY(transaction.db.query(
      "SELECT name FROM users WHERE name = $1 AND subject IS NOT NULL", {person.name}));
  const bool reserved = namesake ? namesake->source != person.source : person.name == first_admin;
  if (!reserved && taken.empty()) return namesake;
  return fail(Fault::forbidden, "the name {} belongs to another account here; ask an admin",
              person.name);
}

}  // namespace

void vet_unix_account(Person& person) {
  if (!person.unix_account) return;
  const Result<std::uint32_t> uid = check_unix_account(*person.unix_account);
  if (uid && *uid >= first_uid_of_people) return;
  log(fmt::format("{} is not linked to a Unix account: {}.", printable(person.name),
                  uid ? "the directory names a service's" : uid.error().message));
  person.unix_account.reset();
}

Result<User> welcome(const Write& write, const Person& person, const DirectorySettings& settings) {
  const std::string subject =
      digest_of(fmt::format("{} {}", to_word(person.source), person.subject));
  const std::optional<User> known = TRY(user_of(write, person, subject));
  const Roles roles = mapped_roles(person, settings);
  const NewUsers policy = settings.new_users.value_or(NewUsers::mapped);
  if (!known && (policy == NewUsers::none || (policy == NewUsers::mapped && roles.empty()))) {
    return fail(Fault::forbidden, "{} has no account here{}; ask an admin", person.name,
                policy == NewUsers::mapped ? ", and is in no group that gets one" : "");
  }
  Actor actor = actor_of(write);
  actor.user = known ? known->name : person.name;
  const auto store_user = known ? change_user : add_user;
  User user = TRY(store_user(write, actor, actor.user, details_of(person, settings)));
  TRY(write.db.execute("UPDATE users SET subject = $1 WHERE name = $2", {subject, user.name}));
  TRY(follow_groups(write, actor, roles));
  return user;
}

}  // namespace tenure::platform
