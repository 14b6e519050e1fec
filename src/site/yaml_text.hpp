#pragma once

// Parts of a site as people would write them.

#include "base/json_value.hpp"

namespace tenure::site {

// Without empty lists, and with sizes and durations as `16Gi` and `2h`. It reads back the same.
json::value tidied(const json::value& part);

// As YAML, with each entry of a list on lines of its own.
std::string to_yaml(const json::value& part);

}  // namespace tenure::site
