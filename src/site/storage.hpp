#pragma once

#include <array>

#include "site/checks.hpp"
#include "site/site_file.hpp"

namespace tenure::site {

// The first is the default.
inline constexpr std::array<std::string_view, 3> storage_lanes{"shared-rwx", "legacy-rwx",
                                                               "fast-rwo"};

inline constexpr std::string_view one_node_lane = storage_lanes.back();

Result<> check_storage(const Storage& storage, const At& at);

}  // namespace tenure::site
