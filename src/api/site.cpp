#include "api/site.hpp"

#include "api/subjects.hpp"
#include "platform/audit/audit.hpp"
#include "platform/platform.hpp"
#include "platform/site/edits.hpp"

namespace tenure::api {
namespace {

using platform::Intent;

constexpr Permission manage_site{"site.manage"};
constexpr Permission export_site{"site.export"};

// The difference is what the audit log gains, so the two always agree.
Result<SiteChanges> changes_by(const Write& write, const Upload& file, Intent intent) {
  const std::int64_t mark = TRY(platform::last_audit_id(write));
  SiteChanges reply{TRY(platform::apply_site(write, file.bytes, intent))};
  reply.changes = TRY(platform::changes_after(write, mark));
  return reply;
}

Result<Later<SiteChanges>> apply(const Write& write, const Upload& file) {
  return at_once(TRY(changes_by(write, file, Intent::real)));
}

Result<SiteChanges> dry_run(const Steps& steps, const Upload& file) {
  SiteChanges reply;
  const auto try_and_undo = [&](const Write& write) -> Result<> {
    TRY(write.db.execute("SAVEPOINT trial"));
    reply = TRY(changes_by(write, file, Intent::trial));
    return write.db.execute("ROLLBACK TO SAVEPOINT trial");
  };
  TRY(steps.platform.write(steps.access, try_and_undo, [](const View&) { return Result<>{}; }));
  return reply;
}

Result<Text> whole(const Read& read) { return Text{TRY(platform::export_site(read))}; }

}  // namespace

Routes site_routes() {
  return {
      route({"GET", "/api/v1/site", "exportSite", export_site, "The whole site, as a site file",
             200, "application/yaml"},
            whole),
      route({"PATCH", "/api/v1/site", "applySite", manage_site,
             "Apply a site file, all or nothing; what it omits is kept"},
            apply),
      route({"POST", "/api/v1/site/dry-runs", "dryRunSite", manage_site,
             "What applying a site file would change; nothing is stored"},
            dry_run),
  };
}

}  // namespace tenure::api
