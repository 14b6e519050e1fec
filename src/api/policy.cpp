// The access policy, and grants of single permissions.

#include "platform/identity/policy.hpp"
#include "api/entries.hpp"
#include "api/subjects.hpp"
#include "site/site_file.hpp"

namespace tenure::api {
namespace {

namespace lists = platform::lists;
using platform::PolicyRule;

constexpr Permission read_policy{"policy.read"};
constexpr Permission manage_policy{"policy.manage"};

struct GrantPath {
  std::string grant;
};
BOOST_DESCRIBE_STRUCT(GrantPath, (), (grant))
using Grants =
    Entries<lists::grants, site::Grant, platform::GrantFilter, GrantPath, &GrantPath::grant>;

struct PermissionPath {
  std::string permission;
};
BOOST_DESCRIBE_STRUCT(PermissionPath, (), (permission))

struct Holders {
  std::vector<site::Role> roles;
};
BOOST_DESCRIBE_STRUCT(Holders, (), (roles))

Result<std::vector<PolicyRule>> policy(const Read& read) {
  std::vector<PolicyRule> rules;
  for (const PolicyRule& rule : platform::default_policy()) {
    rules.push_back(TRY(platform::policy_rule(read, rule.name)));
  }
  return rules;
}

Result<Later<PolicyRule>> set_rule(const Write& write, const PermissionPath& path,
                                   const Body<Holders>& holders) {
  const std::string name = TRY(platform::policy_rule(write, path.permission)).name;
  TRY(platform::put_entry(write, lists::policy, to_json(site::Rule{{name}, holders.roles})));
  return at_once(TRY(platform::policy_rule(write, name)));
}

Result<Later<PolicyRule>> reset_rule(const Write& write, const PermissionPath& path) {
  if (TRY(platform::policy_rule(write, path.permission)).changed) {
    TRY(platform::remove_entry(write, lists::policy, path.permission));
  }
  return at_once(TRY(platform::policy_rule(write, path.permission)));
}

}  // namespace

Routes policy_routes() {
  return {
      route({"GET", "/api/v1/policy", "getPolicy", read_policy,
             "Each permission, and the roles that hold it"},
            policy),
      route({"PUT", "/api/v1/policy/{permission}", "setPolicyRule", manage_policy,
             "Set the roles that hold a permission"},
            set_rule),
      route({"DELETE", "/api/v1/policy/{permission}", "resetPolicyRule", manage_policy,
             "Give a permission its default roles again"},
            reset_rule),
      route(
          {"GET", "/api/v1/grants", "listGrants", read_policy, "Permissions given to single users"},
          Grants::all),
      route({"POST", "/api/v1/grants", "createGrant", manage_policy, "Add a grant", 201},
            Grants::create),
      route({"GET", "/api/v1/grants/{grant}", "getGrant", read_policy, "One grant"}, Grants::one),
      route({"PATCH", "/api/v1/grants/{grant}", "updateGrant", manage_policy, "Change a grant"},
            Grants::change),
      route({"DELETE", "/api/v1/grants/{grant}", "deleteGrant", manage_policy, "Delete a grant"},
            Grants::remove),
  };
}

}  // namespace tenure::api
