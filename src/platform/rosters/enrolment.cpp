#include "platform/rosters/enrolment.hpp"

#include "base/source_lines.hpp"
#include "base/text.hpp"
#include "platform/identity/accounts.hpp"
#include "platform/identity/passwords.hpp"
#include "platform/site/entries.hpp"
#include "platform/tenancy/members.hpp"

namespace tenure::platform {
namespace {

using Roles = std::map<std::string, MemberRole>;

std::unexpected<Error> fail_at(int line, std::string_view cause) {
  return SourceLines::fail(line, "", cause);
}

Result<Roles> roles_to_gain(const Transaction& transaction, Membership kind,
                            const std::string& user, const std::vector<Seat>& seats) {
  const List list = kind == Membership::group_member ? lists::groups : lists::projects;
  Roles roles;
  for (const Seat& seat : seats) {
    if (printable(seat.name) != seat.name || !TRY(entry_named(transaction, list, seat.name))) {
      return fail_at(seat.line, fmt::format("there is no {} {}", list.noun, in_quotes(seat.name)));
    }
    const std::optional<Member> member = TRY(find_member(transaction, {kind, seat.name, user}));
    if (!member || member->role < seat.role) roles[seat.name] = seat.role;
  }
  return roles;
}

Result<Enrolled> plan_for(const Transaction& transaction, const RosterEntry& entry) {
  const User wanted = TRY(changed({.name = entry.user}, entry.details, transaction.now));
  if (wanted.state == UserState::expired) {
    return fail_at(entry.line, fmt::format("the expiry {} has passed",
                                           in_quotes(entry.details.expires_at.value_or(""))));
  }
  const std::optional<User> known = TRY(user_named(transaction, entry.user));
  User user = known.value_or(wanted);
  if (user.email && wanted.email && lower_case(*user.email) != lower_case(*wanted.email)) {
    return fail_at(entry.line,
                   fmt::format("the user {} has the address {}, so may be someone else; choose "
                               "another name, or correct either address",
                               user.name, in_quotes(*user.email)));
  }
  const bool extended = user.expires_at && wanted.expires_at > user.expires_at;
  if (extended) user.expires_at = wanted.expires_at;

  Enrolled plan{.line = entry.line,
                .user = user.name,
                .full_name = user.full_name,
                .email = user.email,
                .unix_account = user.unix_account,
                .expires_at = user.expires_at,
                .state = state_of(user, transaction.now)};
  plan.groups = TRY(roles_to_gain(transaction, Membership::group_member, user.name, entry.groups));
  plan.projects =
      TRY(roles_to_gain(transaction, Membership::project_member, user.name, entry.projects));
  if (extended || !plan.groups.empty() || !plan.projects.empty()) plan.action = Enrolling::update;
  if (!known) plan.action = Enrolling::create;
  return plan;
}

Result<> carry_out(const Write& write, const RosterEntry& entry, Enrolled& plan) {
  if (plan.action == Enrolling::create) {
    const User user = TRY(add_user(write, actor_of(write), entry.user, entry.details));
    if (user.source == Source::local) plan.invitation = TRY(invite(write, user.name)).code;
  } else if (plan.expires_at) {
    TRY(change_user(write, actor_of(write), entry.user, {.expires_at = to_text(*plan.expires_at)}));
  }
  for (const auto& [group, role] : plan.groups) {
    TRY(set_member(write, {Membership::group_member, group, entry.user}, role));
  }
  for (const auto& [project, role] : plan.projects) {
    TRY(set_member(write, {Membership::project_member, project, entry.user}, role));
  }
  return {};
}

}  // namespace

Result<std::vector<Enrolled>> preview(const Transaction& transaction,
                                      const std::vector<RosterEntry>& roster) {
  std::vector<Enrolled> plans;
  plans.reserve(roster.size());
  for (const RosterEntry& entry : roster) plans.push_back(TRY(plan_for(transaction, entry)));
  return plans;
}

Result<std::vector<Enrolled>> enrol(const Write& write, const std::vector<RosterEntry>& roster) {
  std::vector<Enrolled> plans = TRY(preview(write, roster));
  for (std::size_t i = 0; i < roster.size(); ++i) TRY(carry_out(write, roster[i], plans[i]));
  return plans;
}

}  // namespace tenure::platform
