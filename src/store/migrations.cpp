#include "store/migrations.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace tenure::store {
namespace {

// Has each TEXT column sort and compare by bytes, as SQLite's do, whatever the database's locale.
std::string with_plain_collation(std::string_view sql) {
  constexpr std::string_view type = " TEXT";
  std::string changed;
  for (std::size_t at = 0; (at = sql.find(type)) != std::string_view::npos;) {
    changed += sql.substr(0, at + type.size());
    if (!changed.ends_with(" AS TEXT")) changed += " COLLATE \"C\"";
    sql.remove_prefix(at + type.size());
  }
  return changed += sql;
}

Result<> run(Connection& database, const Migration& migration) {
  if (database.dialect() == Dialect::sqlite) return database.run_script(migration.sql);
  TRY(database.run_script(with_plain_collation(migration.sql)));
  return database.run_script(migration.postgres_sql);
}

}  // namespace

std::span<const Migration> migrations() {
  static constexpr std::array all{
#include "migration_files.inc"
  };
  return all;
}

Result<std::vector<std::string>> applied_migrations(Connection& database) {
  const char* find_table = database.dialect() == Dialect::sqlite
                               ? "SELECT 1 FROM sqlite_schema WHERE name = 'migrations'"
                               : "SELECT 1 WHERE to_regclass('migrations') IS NOT NULL";
  std::vector<std::string> names;
  if (TRY(database.query(find_table, {})).empty()) return names;
  for (const Row& row : TRY(database.query("SELECT name FROM migrations ORDER BY name", {}))) {
    names.push_back(row.text(0));
  }
  return names;
}

Result<std::vector<Migration>> migrations_named(std::span<const std::string> names,
                                                std::span<const Migration> known) {
  std::vector<Migration> found;
  for (const std::string& name : names) {
    const auto migration = std::ranges::find(known, name, &Migration::name);
    if (migration == known.end()) {
      return fail(Fault::conflict,
                  "this data was written by a newer release of Tenure (it has had the migration "
                  "{}); run that release or a later one",
                  in_quotes(name));
    }
    found.push_back(*migration);
  }
  return found;
}

Result<> migrate_within(Connection& database, std::span<const Migration> known) {
  TRY(database.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)"));
  const std::vector<std::string> applied = TRY(applied_migrations(database));
  TRY(migrations_named(applied, known));
  for (const Migration& migration : known) {
    if (std::ranges::find(applied, migration.name) != applied.end()) continue;
    if (const auto ran = run(database, migration); !ran) {
      return fail(ran.error().fault, "migration {} failed: {}", migration.name,
                  ran.error().message);
    }
    TRY(database.execute("INSERT INTO migrations (name) VALUES ($1)",
                         {std::string(migration.name)}));
  }
  return {};
}

Result<> migrate(Connection& database, std::span<const Migration> known) {
  return database.transaction([&] { return migrate_within(database, known); });
}

}  // namespace tenure::store
