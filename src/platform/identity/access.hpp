#pragma once

// Who may do what. `authorize` is the one judge, and identity/policy.cpp has the rules.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/ids.hpp"
#include "base/result.hpp"

namespace tenure::platform {

struct Transaction;

// The signed-in user behind a request.
struct Caller {
  std::string name;
  std::string role;        // their system role
  std::int64_t token = 0;  // the id of the one that they showed
};

inline constexpr std::string_view admin_role = "admin";

// The right to do one kind of thing. Each needs a row in identity/policy.cpp.
struct Permission {
  std::string_view name;  // "workloads.submit"; empty for `anyone`
  bool filters = false;   // see `filtered`
};

// For what needs no sign-in.
inline constexpr Permission anyone{};
// For what no policy may take from a user, such as signing out.
inline constexpr Permission signed_in{"signed_in"};

// For a list that any user may ask for. Its handler shows only what is `within_reach`.
constexpr Permission filtered(Permission permission) { return {permission.name, true}; }

// What a request is about; empty parts say nothing. A workload implies its owner, project and
// pool, and a project its group. With no part at all, only what is held across the site counts.
struct Target {
  std::optional<WorkloadId> workload;
  std::string project;
  std::string group;
  std::string pool;
  std::string user;  // whose it is, for the role `owner`
};

// Who asks, and what they must be allowed.
struct Access {
  std::string token;
  Permission permission;
  Target target;
  // For the audit log:
  std::string_view action;  // the operation's name
  std::string path;
  std::string address;  // the client's
};

// `Fault::forbidden`, with what it would take, unless a role or a grant of the caller's holds the
// permission over the target. Its cost does not grow with the site.
Result<> authorize(const Transaction& transaction, const Caller& caller, Permission permission,
                   const Target& target = {});

// The same, as a yes or no.
Result<bool> holds(const Transaction& transaction, const Caller& caller, Permission permission,
                   const Target& target = {});

// The columns that hold what a `Target` would, each with its table: "workloads.pool". Any may be
// left out.
struct TargetColumns {
  std::string_view project;
  std::string_view group;
  std::string_view pool;
  std::string_view user;
};

// An SQL condition that is true of the rows over which the caller holds the permission. It takes
// the caller's name from the parameter `caller_parameter`, such as "$3", and always mentions it.
Result<std::string> within_reach(const Transaction& transaction, const Caller& caller,
                                 Permission permission, const TargetColumns& columns,
                                 std::string_view caller_parameter);

}  // namespace tenure::platform
