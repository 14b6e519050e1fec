#pragma once

#include "store/sql.hpp"

namespace tenure::store {

// A condition that holds where `project` is `ancestor` or lies under it, and that uses an index.
// Both are aliases of the table `projects`. A project's `path` is the ids from the root down,
// joined by dots; PostgreSQL also keeps it as the ltree `tree`.
inline std::string at_or_under(const Connection& database, std::string_view project,
                               std::string_view ancestor) {
  if (database.dialect() == Dialect::postgres) {
    return fmt::format("{}.tree <@ {}.tree", project, ancestor);
  }
  // The slash sorts between the dot and the digits.
  return fmt::format("({0}.path >= {1}.path AND {0}.path < {1}.path || '/')", project, ancestor);
}

}  // namespace tenure::store
