#include "store/sql.hpp"

#include <tuple>

namespace tenure::store {

Result<> Connection::execute(std::string_view sql, const Values& parameters) {
  TRY(query(sql, parameters));
  return {};
}

Result<> Connection::transaction(const std::function<Result<>()>& work) {
  TRY(execute("BEGIN"));
  Result<> outcome;
  try {
    outcome = work();
  } catch (const std::exception& error) {
    outcome = fail(Fault::internal, "{}", error.what());
  }
  if (outcome) outcome = execute("COMMIT");
  // After some errors the database has rolled back by itself, and so refuses this.
  if (!outcome) std::ignore = execute("ROLLBACK");
  return outcome;
}

}  // namespace tenure::store
