#pragma once

// Changes to one entry of the site. Each is a small site file, and passes all of `apply`'s checks.

#include "base/json_value.hpp"
#include "platform/site/entries.hpp"

namespace tenure::platform {

inline constexpr std::int64_t most_personal_projects = 20;  // of one user

// Lays `entry` over the one with its name, if there is one.
Result<> put_entry(const Write& write, List list, json::value entry);

// `Fault::conflict` if the name is taken.
Result<> create_entry(const Write& write, List list, json::value entry);

// `Fault::conflict` while something uses it, and says what does.
Result<> remove_entry(const Write& write, List list, const std::string& name);

Result<> remove_budget(const Write& write, const std::string& group, const std::string& pool);

// The caller becomes its owner.
Result<> create_personal_project(const Write& write, const std::string& name);

// The whole site, as a file that `apply_site` reads back.
Result<std::string> export_site(const Transaction& transaction);

}  // namespace tenure::platform
