#pragma once

#include <span>
#include <string_view>

#include "store/sql.hpp"

namespace tenure::store {

// One step in the life of the schema. Once released, it is never edited, renamed or removed.
struct Migration {
  std::string_view name;
  std::string_view sql;
  std::string_view postgres_sql;  // runs after `sql`, on PostgreSQL only
};

// This release's migrations: the files of `store/migrations`, in the order of their names.
// `NAME.postgres.sql` is the second part of `NAME.sql`.
std::span<const Migration> migrations();

// Applies those of `known` that the database has not had, all or none. Refuses, and leaves
// untouched, a database that has had any other: a newer release wrote it.
Result<> migrate(Connection& database, std::span<const Migration> known = migrations());

// The same, within a transaction that the caller has opened.
Result<> migrate_within(Connection& database, std::span<const Migration> known);

// The names of the migrations that the database has had, in order. None if it is empty.
Result<std::vector<std::string>> applied_migrations(Connection& database);

// The migrations with these names. Refuses a name that is not known: a newer release wrote it.
Result<std::vector<Migration>> migrations_named(std::span<const std::string> names,
                                                std::span<const Migration> known);

}  // namespace tenure::store
