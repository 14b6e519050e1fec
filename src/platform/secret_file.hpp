#pragma once

#include <filesystem>
#include <string_view>

#include "base/result.hpp"

namespace tenure::platform {

// Replaces `file`, whole or not at all, with one that only its owner can read. It is on disk when
// this returns.
Result<> write_secret_file(const std::filesystem::path& file, std::string_view text);

}  // namespace tenure::platform
