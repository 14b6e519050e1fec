#pragma once

// The access policy: which roles hold each permission. A system admin holds them all.

#include <span>

#include "platform/records.hpp"
#include "site/roles.hpp"

namespace tenure::platform {

struct PolicyRule {
  std::string name;  // the permission's
  std::string summary;
  std::vector<site::Role> roles;  // the lowest that hold it
  bool changed = false;           // by this site
};
BOOST_DESCRIBE_STRUCT(PolicyRule, (), (name, summary, roles, changed))

// Every permission that there is, as a new site has it.
std::span<const PolicyRule> default_policy();

// As this site has it now. `Fault::not_found`, with the nearest name, for an unknown permission.
Result<PolicyRule> policy_rule(const Transaction& transaction, std::string_view permission);

}  // namespace tenure::platform
