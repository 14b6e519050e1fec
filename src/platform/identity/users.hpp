#pragma once

#include <filesystem>
#include <string>

#include "platform/writer.hpp"

namespace tenure::platform {

// On a site with no users, makes `admin`, linked to `unix_account` unless that is empty, and puts
// a token for it in `token_file`.
Result<> create_first_admin(const Transaction& transaction, const std::string& unix_account,
                            const std::filesystem::path& token_file);

// The Unix account that a user's work runs as. Empty if none is linked.
Result<std::string> unix_account_of(const Transaction& transaction, const std::string& user);

}  // namespace tenure::platform
