#pragma once

// Changes to users, with their entries in the audit log and what else follows from them.

#include "platform/audit/audit.hpp"
#include "platform/identity/users.hpp"

namespace tenure::platform {

Result<User> add_user(const Transaction& transaction, const Actor& actor, const std::string& name,
                      const UserChange& details);
Result<User> change_user(const Transaction& transaction, const Actor& actor,
                         const std::string& name, const UserChange& change);
// They leave their groups and projects. Refused if they have workloads, a personal project or a
// grant.
Result<User> delete_user(const Write& write, const std::string& name);

}  // namespace tenure::platform
