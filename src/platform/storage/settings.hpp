#pragma once

// The site file's `storage`, with its defaults.

#include "platform/writer.hpp"
#include "site/site_file.hpp"

namespace tenure::platform {

// It has every lane, and `keep_work`.
Result<site::Storage> storage_settings(const Transaction& transaction);

// Empty for the backend's own choice. `Fault::invalid` if there is no such lane.
Result<site::StorageLane> lane_named(const Transaction& transaction, const std::string& lane);

}  // namespace tenure::platform
