#pragma once

// Who is in which group and project. A change here costs the same however large the site is.

#include "platform/context.hpp"
#include "platform/records.hpp"
#include "site/roles.hpp"

namespace tenure::platform {

using site::MemberRole;

enum class Membership : std::uint8_t {
  group_member,    // a user in a group
  project_member,  // a user in a project
  project_group,   // a whole group in a project
};
BOOST_DESCRIBE_ENUM(Membership, group_member, project_member, project_group)

// A place in a group or project, which `holder` names, for the user or group `name`.
struct Place {
  Membership kind;
  std::string holder;
  std::string name;
};

struct Member {
  std::int64_t id = 0;
  std::string name;
  MemberRole role = MemberRole::member;
};
BOOST_DESCRIBE_STRUCT(Member, (), (id, name, role))

struct MemberFilter : Page {
  std::optional<MemberRole> role;
};
BOOST_DESCRIBE_STRUCT(MemberFilter, (Page), (role))

// Only one who is listed there, not one who has a role through a parent project or a group.
Result<std::optional<Member>> find_member(const Transaction& transaction, const Place& place);

// Oldest first. `Fault::not_found` if there is no such group or project.
Result<std::vector<Member>> list_members(const Transaction& transaction, Membership kind,
                                         const std::string& holder, const MemberFilter& filter);

struct Actor;

// Adds a member, changes their role or, given none, removes them; and audits that, if it is a
// change. `Fault::not_found` on adding, if either side does not exist.
Result<> set_member(const Transaction& transaction, const Actor& actor, const Place& place,
                    std::optional<MemberRole> role);
Result<> set_member(const Write& write, const Place& place, std::optional<MemberRole> role);

Result<> remove_members(const Write& write, Membership kind, const std::string& holder);

// The groups or projects that list this user or group.
Result<std::vector<std::string>> holders_of(const Transaction& transaction, Membership kind,
                                            const std::string& name);

}  // namespace tenure::platform
