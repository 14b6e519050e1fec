#include "platform/audit/entries.hpp"

#include <array>

#include "platform/audit/spreadsheet.hpp"
#include "platform/clock.hpp"

namespace tenure::platform {
namespace {

Result<AuditEntry> entry_of(const store::Row& row) {
  AuditEntry entry{{row.text(5), row.text(6)},
                   row.integer(0),
                   time_from(row.integer(1)),
                   row.text(2),
                   row.text(3),
                   row.text(4)};
  if (!row.is_null(7)) entry.before = TRY(decode_record<json::value>(row.text(7)));
  if (!row.is_null(8)) entry.after = TRY(decode_record<json::value>(row.text(8)));
  if (!row.is_null(9)) {
    entry.outcome = AuditOutcome::refused;
    entry.reason = row.text(9);
  }
  return entry;
}

}  // namespace

Result<std::vector<AuditEntry>> list_audit(const Transaction& transaction, const AuditPage& page) {
  const bool backwards = page.newest_first.value_or(false);
  store::Values values{TRY(page.size())};
  // Only the filters that are given, so that the database can use their indexes.
  std::string where = "1 = 1";
  const auto require = [&](std::string_view test, store::Value value) {
    values.push_back(std::move(value));
    where += fmt::format(" AND {} ${}", test, values.size());
  };
  if (page.after) require(backwards ? "id <" : "id >", *page.after);
  if (page.user) require("user_name =", *page.user);
  if (page.action) require("action =", *page.action);
  if (page.kind) require("kind =", *page.kind);
  if (page.name) require("name =", *page.name);
  if (page.since) require("made_at >=", stored(*page.since));
  if (page.until) require("made_at <", stored(*page.until));
  if (page.outcome == AuditOutcome::done) where += " AND refusal IS NULL";
  if (page.outcome == AuditOutcome::refused) where += " AND refusal IS NOT NULL";
  const std::string sql = fmt::format(
      "SELECT id, made_at, user_name, address, action, kind, name, old_record, new_record, refusal "
      "FROM audit_log WHERE {} ORDER BY id {} LIMIT $1",
      where, backwards ? "DESC" : "");
  std::vector<AuditEntry> entries;
  for (const store::Row& row : TRY(transaction.db.query(sql, values))) {
    entries.push_back(TRY(entry_of(row)));
  }
  return entries;
}

Result<std::vector<Change>> changes_after(const Transaction& transaction, std::int64_t id) {
  std::vector<Change> changes;
  for (AuditPage rest{{.after = id}};;) {
    const std::vector<AuditEntry> page = TRY(list_audit(transaction, rest));
    if (page.empty()) return changes;
    changes.insert(changes.end(), page.begin(), page.end());
    rest.after = page.back().id;
  }
}

std::string audit_csv_header() {
  const auto titles =
      std::to_array<std::string>({"id", "time", "user", "address", "action", "outcome", "kind",
                                  "name", "before", "after", "reason"});
  return std::string(byte_order_mark) + csv_line(titles);
}

std::string audit_csv_line(const AuditEntry& entry) {
  const auto text = [](const std::optional<json::value>& record) {
    return record ? write_json(*record) : "";
  };
  return csv_line(std::to_array<std::string>(
      {std::to_string(entry.id), to_text(entry.time), entry.user, entry.address, entry.action,
       std::string(to_word(entry.outcome)), entry.kind, entry.name, text(entry.before),
       text(entry.after), entry.reason.value_or("")}));
}

}  // namespace tenure::platform
