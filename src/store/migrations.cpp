#include "store/migrations.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace tenure::store {

std::span<const Migration> migrations() {
  static constexpr std::array all{
#include "migration_files.inc"
  };
  return all;
}

Result<> migrate(Connection& database, std::span<const Migration> known) {
  return database.transaction([&]() -> Result<> {
    TRY(database.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)"));
    std::set<std::string, std::less<>> applied;
    for (const Row& row : TRY(database.query("SELECT name FROM migrations", {}))) {
      if (std::ranges::find(known, row.text(0), &Migration::name) == known.end()) {
        return fail(Fault::conflict,
                    "this data was written by a newer release of Tenure (it has had the migration "
                    "{}); run that release or a later one",
                    row.text(0));
      }
      applied.insert(row.text(0));
    }
    for (const auto& [name, sql] : known) {
      if (applied.contains(name)) continue;
      if (const auto ran = database.run_script(sql); !ran) {
        return fail(ran.error().fault, "migration {} failed: {}", name, ran.error().message);
      }
      TRY(database.execute("INSERT INTO migrations (name) VALUES ($1)", {std::string(name)}));
    }
    return {};
  });
}

}  // namespace tenure::store
