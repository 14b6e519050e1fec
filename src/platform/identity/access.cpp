#include "platform/identity/access.hpp"

namespace tenure::platform {

Result<> authorize(const Caller& caller, Permission permission) {
  if (caller.role == admin_role) return {};
  return fail(Fault::forbidden, "{} does not hold the permission {}", caller.name, permission.name);
}

}  // namespace tenure::platform
