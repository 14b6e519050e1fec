#pragma once

#include <boost/describe/enum.hpp>
#include <cstdint>

namespace tenure::site {

// In a project or a group; groups have no managers. The numbers are stored.
enum class MemberRole : std::uint8_t { member = 1, manager = 2, admin = 3 };
BOOST_DESCRIBE_ENUM(MemberRole, member, manager, admin)

// Whom the access policy can give a permission. Each role includes those above it in its ladder.
enum class Role : std::uint8_t {
  user,
  manager,
  admin,
  project_member,
  project_manager,
  project_admin,
  group_member,
  group_admin,
  owner,  // of a workload, while in its project; of an account, or what else is a user's own
};
BOOST_DESCRIBE_ENUM(Role, user, manager, admin, project_member, project_manager, project_admin,
                    group_member, group_admin, owner)

}  // namespace tenure::site
