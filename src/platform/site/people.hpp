#pragma once

// The parts of a site file that name people: users, members, owners, the policy and grants.

#include "platform/context.hpp"
#include "site/checks.hpp"
#include "site/site_file.hpp"

namespace tenure::platform {

Result<std::vector<site::User>> users_as_listed(const Transaction& transaction);

// Fills in the members of each group and project.
Result<> add_members(const Transaction& transaction, site::SiteFile& file);

// Creates and changes users to match. None is removed.
Result<> apply_users(const Write& write, std::vector<site::User> users, const site::At& top);

// Sets each member that `file` lists, and removes each that it gives no role.
Result<> apply_members(const Write& write, const site::SiteFile& file, const site::At& top);

// What `site::compile` cannot know: that the users and permissions which `file` names exist.
Result<> check_people(const Transaction& transaction, const site::SiteFile& file,
                      const site::At& top);

}  // namespace tenure::platform
