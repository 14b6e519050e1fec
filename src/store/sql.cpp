#include "store/sql.hpp"

#include <tuple>

#include "base/text.hpp"

namespace tenure::store {

Result<> check_storable(const Values& values) {
  for (const Value& value : values) {
    const auto* text = std::get_if<std::string>(&value);
    if (text != nullptr && (text->contains('\0') || !is_utf8(*text))) {
      return fail(Fault::invalid, "{} is not text: it has a NUL, or bytes that are not UTF-8",
                  in_quotes(*text));
    }
  }
  return {};
}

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
