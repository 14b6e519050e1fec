#pragma once

#include <span>

#include "store/migrations.hpp"

namespace tenure::store {

struct Table {
  std::string name;
  std::vector<std::string> columns;
  std::vector<std::size_t> key;  // the primary key, as places in `columns`
};

// The tables that these migrations make, oldest first. It learns them from a database in memory,
// so it leaves out what only PostgreSQL has, and whatever else shares a real database.
Result<std::vector<Table>> tables_of(std::span<const Migration> migrations);

// Visits each row in the order of the key, holding only a few in memory.
Result<> for_each_row(Connection& database, const Table& table,
                      const std::function<Result<>(const Row&)>& visit);

// A statement that adds a row, with a parameter for each column.
std::string insertion(const Table& table);

// Lets rows come in any order: for the rest of the transaction, references between these tables
// are checked only at the commit.
Result<> defer_references(Connection& database, std::span<const Table> tables);

}  // namespace tenure::store
