#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace tenure::platform {

// The signed-in user behind a request.
struct Caller {
  std::string name;
  std::string role;
};

inline constexpr std::string_view admin_role = "admin";

// The right to do one kind of thing. Each subject declares its own, beside its routes.
struct Permission {
  std::string_view name;  // "workloads.submit"; empty for `anyone`
};

// For what needs no sign-in.
inline constexpr Permission anyone{};

// The access policy: an admin holds every permission.
Result<> authorize(const Caller& caller, Permission permission);

}  // namespace tenure::platform
