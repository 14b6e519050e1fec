#pragma once

#include <string>

#include "base/result.hpp"

namespace tenure::platform {

// Checks that this machine has the account, and that it is not root under another name. Gives its
// user id. The machine may ask a directory, so keep this off the writer's thread.
Result<std::uint32_t> check_unix_account(const std::string& name);

}  // namespace tenure::platform
