#pragma once

// Nothing is deleted while something else depends on it. The refusal says what does.

#include "platform/site/entries.hpp"

namespace tenure::site {
struct SiteFile;
}

namespace tenure::platform {

Result<> check_unused(const Write& write, const site::SiteFile& file, List list,
                      const std::string& name);

// For a user who is about to be removed: takes them out of every group and project. Refused while
// a personal project, a quota or a grant names them.
Result<> release_user(const Write& write, const std::string& user);

}  // namespace tenure::platform
