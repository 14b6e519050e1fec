#pragma once

#include <span>
#include <string_view>

#include "store/sql.hpp"

namespace tenure::store {

// One step in the life of the schema. Once released, it is never edited, renamed or removed.
struct Migration {
  std::string_view name;
  std::string_view sql;
};

// This release's migrations: the files of `store/migrations`, in the order of their names.
std::span<const Migration> migrations();

// Applies those of `known` that the database has not had, all or none. Refuses, and leaves
// untouched, a database that has had any other: a newer release wrote it.
Result<> migrate(Connection& database, std::span<const Migration> known = migrations());

}  // namespace tenure::store
