#pragma once

#include "platform/audit/entries.hpp"

namespace tenure::cli {

// What differs between before and after: `budgets[main].min.gpus: 4 -> 6`. For what is new or
// gone, all of it.
std::vector<std::string> differences(const platform::Change& change);

}  // namespace tenure::cli
