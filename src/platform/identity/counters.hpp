#pragma once

#include "platform/writer.hpp"

namespace tenure::platform {

// 1, 2, 3 and so on for each `kind`, whatever rows have been removed since.
inline Result<std::int64_t> next_id(const Transaction& transaction, std::string kind) {
  const store::Rows rows = TRY(transaction.db.query(
      "INSERT INTO counters (name, value) VALUES ($1, 1) "
      "ON CONFLICT (name) DO UPDATE SET value = counters.value + 1 RETURNING value",
      {std::move(kind)}));
  return rows.at(0).integer(0);
}

}  // namespace tenure::platform
