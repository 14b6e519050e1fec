#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/result.hpp"

namespace tenure::store {

// NULL, a BIGINT or a TEXT. Times are stored as seconds since 1970, and flags as 0 or 1.
using Value = std::variant<std::monostate, std::int64_t, std::string>;
using Values = std::vector<Value>;

// Columns are counted from 0. Asking for one as the wrong type is a bug, and throws.
struct Row {
  Values columns;

  [[nodiscard]] bool is_null(std::size_t column) const { return columns.at(column).index() == 0; }
  [[nodiscard]] std::int64_t integer(std::size_t column) const {
    return std::get<std::int64_t>(columns.at(column));
  }
  [[nodiscard]] const std::string& text(std::size_t column) const {
    return std::get<std::string>(columns.at(column));
  }
};
using Rows = std::vector<Row>;

enum class Dialect : std::uint8_t { sqlite, postgres };

// One session with a database, for one thread at a time. Statements keep to the SQL that SQLite
// and PostgreSQL share. A broken constraint is `Fault::conflict`, text that is not UTF-8 or has a
// NUL is `Fault::invalid`, and trouble with the disk or the link is `Fault::unavailable`. After a
// statement fails, its transaction must be rolled back, whole or to a savepoint.
class Connection {
 public:
  virtual ~Connection() = default;

  // Runs one statement, with `parameters` as `$1`, `$2` and so on. Users' text goes only there.
  virtual Result<Rows> query(std::string_view sql, const Values& parameters) = 0;

  // Runs any number of statements that take no parameters.
  virtual Result<> run_script(std::string_view sql) = 0;

  [[nodiscard]] virtual Dialect dialect() const { return Dialect::sqlite; }

  // False once the database is known to have ended the session. It sends nothing and never waits.
  virtual bool is_open() { return true; }

  // Runs one statement for its effect.
  Result<> execute(std::string_view sql, const Values& parameters = {});

  // Commits what `work` does, or undoes it all if `work` fails. If the commit itself fails, it is
  // unknown whether it took effect.
  Result<> transaction(const std::function<Result<>()>& work);
};

// Refuses text that PostgreSQL cannot hold. SQLite asks too, so that any site can be moved.
Result<> check_storable(const Values& values);

// Opens another connection to the same database.
using Connector = std::function<Result<std::unique_ptr<Connection>>()>;

}  // namespace tenure::store
