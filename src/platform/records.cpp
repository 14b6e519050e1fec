#include "platform/records.hpp"

#include "platform/clock.hpp"

namespace tenure::platform {

Result<std::optional<std::string>> load_document(const Transaction& transaction, std::string name) {
  const store::Rows rows =
      TRY(transaction.db.query("SELECT body FROM documents WHERE name = $1", {std::move(name)}));
  return rows.empty() ? std::nullopt : std::optional(rows[0].text(0));
}

Result<> save_document(const Transaction& transaction, std::string name, std::string body) {
  return transaction.db.execute(
      "INSERT INTO documents (name, body) VALUES ($1, $2) "
      "ON CONFLICT (name) DO UPDATE SET body = excluded.body",
      {std::move(name), std::move(body)});
}

store::Value stored_or_null(std::optional<Time> time) {
  return time ? store::Value{stored(*time)} : store::Value{};
}

Result<std::int64_t> Page::size() const {
  const std::int64_t size = limit.value_or(largest);
  if (size < 1 || size > largest) {
    return fail(Fault::invalid, "limit is {}, and must be 1 to {}", size, largest);
  }
  return size;
}

}  // namespace tenure::platform
