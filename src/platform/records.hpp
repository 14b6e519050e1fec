#pragma once

// What subjects share in keeping their records.

#include "base/json.hpp"
#include "platform/writer.hpp"

namespace tenure::platform {

// Reads JSON that this release, or an earlier one, stored.
template <class T>
Result<T> decode_record(std::string_view text) {
  Result<T> record = from_json_text<T>(text, as_stored);
  if (!record)
    return fail(Fault::internal, "a stored record is damaged: {}", record.error().message);
  return record;
}

// Runs a query whose first column is such JSON.
template <class T>
Result<std::vector<T>> query_records(const Transaction& transaction, std::string_view sql,
                                     const store::Values& parameters = {}) {
  std::vector<T> records;
  for (const store::Row& row : TRY(transaction.db.query(sql, parameters))) {
    records.push_back(TRY(decode_record<T>(row.text(0))));
  }
  return records;
}

// A document is something that a site has only one of.
Result<std::optional<std::string>> load_document(const Transaction& transaction, std::string name);
Result<> save_document(const Transaction& transaction, std::string name, std::string body);

store::Value stored_or_null(std::optional<Time> time);

// Which part of a list to give: up to `limit` entries whose ids come after `after`.
struct Page {
  static constexpr std::int64_t largest = 1000;

  std::optional<std::int64_t> after;
  std::optional<std::int64_t> limit;

  [[nodiscard]] Result<std::int64_t> size() const;
};
BOOST_DESCRIBE_STRUCT(Page, (), (after, limit))

}  // namespace tenure::platform
