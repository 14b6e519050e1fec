#pragma once

// Reading the audit log.

#include "base/json_value.hpp"
#include "platform/records.hpp"

namespace tenure::platform {

enum class AuditOutcome : std::uint8_t { done, refused };
BOOST_DESCRIBE_ENUM(AuditOutcome, done, refused)

// What became of one thing.
struct Change {
  std::string kind;
  std::string name;
  std::optional<json::value> before;  // none for what is new
  std::optional<json::value> after;   // none for what is gone
};
BOOST_DESCRIBE_STRUCT(Change, (), (kind, name, before, after))

struct AuditEntry : Change {
  std::int64_t id = 0;
  Time time{};
  std::string user;
  std::string address;
  std::string action;
  AuditOutcome outcome = AuditOutcome::done;
  std::optional<std::string> reason;  // for a refusal
};
BOOST_DESCRIBE_STRUCT(AuditEntry, (Change), (id, time, user, address, action, outcome, reason))

struct AuditFilter {
  std::optional<std::string> user;
  std::optional<std::string> action;
  std::optional<std::string> kind;
  std::optional<std::string> name;
  std::optional<AuditOutcome> outcome;
  std::optional<Time> since;
  std::optional<Time> until;  // not included
};
BOOST_DESCRIBE_STRUCT(AuditFilter, (), (user, action, kind, name, outcome, since, until))

struct AuditPage : Page, AuditFilter {
  std::optional<bool> newest_first;  // `after` then leads to older entries
};
BOOST_DESCRIBE_STRUCT(AuditPage, (Page, AuditFilter), (newest_first))

Result<std::vector<AuditEntry>> list_audit(const Transaction& transaction, const AuditPage& page);

// All that entries later than this one record.
Result<std::vector<Change>> changes_after(const Transaction& transaction, std::int64_t id);

// The first line of an export, and an entry's line.
std::string audit_csv_header();
std::string audit_csv_line(const AuditEntry& entry);

}  // namespace tenure::platform
