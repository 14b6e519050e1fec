#pragma once

#include <string>
#include <string_view>

#include "platform/identity/access.hpp"
#include "platform/writer.hpp"

namespace tenure::platform {

// Makes an API token for `user`. Only its hash is stored, so this is the one chance to see it.
Result<std::string> issue_token(const Transaction& transaction, const std::string& user);

// Finds whose token this is.
Result<Caller> authenticate(const Transaction& transaction, std::string_view token);

}  // namespace tenure::platform
