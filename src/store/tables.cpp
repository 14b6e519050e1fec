#include "store/tables.hpp"

#include <fmt/format.h>

#include "store/sqlite.hpp"

namespace tenure::store {
namespace {

constexpr std::size_t rows_at_a_time = 500;

// `$1, $2, $3`
std::string placeholders(std::size_t count) {
  std::string list = "$1";
  for (std::size_t n = 2; n <= count; ++n) list += fmt::format(", ${}", n);
  return list;
}

Result<Table> describe(Connection& model, const std::string& name) {
  Table table{.name = name};
  for (const Row& row : TRY(model.query("SELECT name FROM pragma_table_info($1)", {name}))) {
    table.columns.push_back(row.text(0));
  }
  for (const Row& row :
       TRY(model.query("SELECT cid FROM pragma_table_info($1) WHERE pk > 0 ORDER BY pk", {name}))) {
    table.key.push_back(static_cast<std::size_t>(row.integer(0)));
  }
  if (table.key.empty()) return fail(Fault::internal, "the table {} has no primary key", name);
  return table;
}

}  // namespace

Result<std::vector<Table>> tables_of(std::span<const Migration> migrations) {
  const std::unique_ptr<Connection> model = TRY(sqlite_in_memory());
  TRY(migrate(*model, migrations));
  std::vector<Table> tables;
  for (const Row& row : TRY(model->query(
           "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'migrations' "
           "ORDER BY rowid",
           {}))) {
    tables.push_back(TRY(describe(*model, row.text(0))));
  }
  return tables;
}

Result<> for_each_row(Connection& database, const Table& table,
                      const std::function<Result<>(const Row&)>& visit) {
  std::vector<std::string> key;
  key.reserve(table.key.size());
  for (const std::size_t column : table.key) key.push_back(table.columns[column]);
  const std::string later =
      fmt::format("WHERE ({}) > ({})", fmt::join(key, ", "), placeholders(key.size()));
  for (Values last;;) {
    const Rows rows = TRY(database.query(
        fmt::format("SELECT {} FROM {} {} ORDER BY {} LIMIT {}", fmt::join(table.columns, ", "),
                    table.name, last.empty() ? "" : later, fmt::join(key, ", "), rows_at_a_time),
        last));
    for (const Row& row : rows) TRY(visit(row));
    if (rows.size() < rows_at_a_time) return {};
    last.clear();
    for (const std::size_t column : table.key) last.push_back(rows.back().columns[column]);
  }
}

std::string insertion(const Table& table) {
  return fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name, fmt::join(table.columns, ", "),
                     placeholders(table.columns.size()));
}

Result<> defer_references(Connection& database, std::span<const Table> tables) {
  if (database.dialect() == Dialect::sqlite) {
    return database.run_script("PRAGMA defer_foreign_keys = ON");
  }
  for (const Table& table : tables) {
    for (const Row& row : TRY(database.query("SELECT quote_ident(conname) FROM pg_constraint "
                                             "WHERE contype = 'f' AND conrelid = to_regclass($1)",
                                             {table.name}))) {
      TRY(database.run_script(
          fmt::format("ALTER TABLE {} ALTER CONSTRAINT {} DEFERRABLE", table.name, row.text(0))));
    }
  }
  return database.run_script("SET CONSTRAINTS ALL DEFERRED");
}

}  // namespace tenure::store
