#include "platform/audit/audit.hpp"

#include "api/subjects.hpp"
#include "platform/audit/entries.hpp"

namespace tenure::api {
namespace {

using platform::AuditEntry;
using platform::AuditPage;

constexpr Permission read_audit{"audit.read"};

Result<std::vector<AuditEntry>> list(const Read& read, const AuditPage& page) {
  return platform::list_audit(read, page);
}

// A page at a time, up to where the log ended when it was asked for.
Result<Text> csv(const Read& read, const platform::AuditFilter& filter) {
  const std::int64_t last = TRY(platform::last_audit_id(read));
  return Text{.stream = [last, rest = AuditPage{{}, filter}](
                            const Read& later) mutable -> Result<std::optional<std::string>> {
    std::string lines = rest.after ? "" : platform::audit_csv_header();
    rest.after = rest.after.value_or(0);
    for (const AuditEntry& entry : TRY(platform::list_audit(later, rest))) {
      if (entry.id > last) break;
      lines += platform::audit_csv_line(entry);
      rest.after = entry.id;
    }
    return lines.empty() ? std::nullopt : std::optional(std::move(lines));
  }};
}

}  // namespace

Routes audit_routes() {
  return {
      route({"GET", "/api/v1/audit", "listAudit", read_audit,
             "Changes, refused attempts and sign-ins"},
            list),
      route({"GET", "/api/v1/audit.csv", "exportAudit", read_audit, "The same, for a spreadsheet",
             200, "text/csv"},
            csv),
  };
}

}  // namespace tenure::api
