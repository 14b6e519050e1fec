#pragma once

#include "store/sql.hpp"

namespace tenure::store {

// A condition, which uses an index, that one project is another or is nested in it. Both are
// aliases of the table `projects`.
inline std::string at_or_under(const Connection& /*database*/, std::string_view project,
                               std::string_view ancestor) {
  // The slash sorts between the dot and the digits.
  return fmt::format("({0}.path >= {1}.path AND {0}.path < {1}.path || '/')", project, ancestor);
}

}  // namespace tenure::store
