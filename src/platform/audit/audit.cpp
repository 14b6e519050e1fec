#include "platform/audit/audit.hpp"

#include "base/text.hpp"
#include "platform/clock.hpp"

namespace tenure::platform {
namespace {

// A refused attempt may hold any bytes, and any number of them.
std::string tamed(std::string_view text) {
  constexpr std::size_t longest = 1000;
  return printable(text.substr(0, longest));
}

store::Value or_null(const std::optional<std::string>& text) {
  return text ? store::Value{*text} : store::Value{};
}

}  // namespace

Result<> audit(const Transaction& transaction, const Actor& actor, const Event& event) {
  if (event.before && event.before == event.after) return {};
  const std::optional<std::string> refusal = event.refusal.transform(tamed);
  return transaction.db.execute(
      "INSERT INTO audit_log "
      "(id, made_at, user_name, address, action, kind, name, old_record, new_record, refusal) "
      "VALUES ((SELECT coalesce(max(id), 0) + 1 FROM audit_log), $1, $2, $3, $4, $5, $6, $7, $8, "
      "$9)",
      {stored(transaction.now), tamed(actor.user), actor.address, std::string(actor.action),
       std::string(event.kind), tamed(event.name), or_null(event.before), or_null(event.after),
       or_null(refusal)});
}

Result<> audit(const Read& request, const Event& event) {
  return audit(request, actor_of(request), event);
}

Actor actor_of(const Read& request) {
  return {request.caller.name, request.access.action, request.access.address};
}

Result<> with_audit(const Write& write, const std::function<Result<>(const Write&)>& change) {
  const std::int64_t last = TRY(last_audit_id(write));
  TRY(change(write));
  if (TRY(last_audit_id(write)) != last) return {};
  return audit(write, {.kind = "request", .name = write.access.path});
}

Result<std::int64_t> last_audit_id(const Transaction& transaction) {
  const store::Rows rows =
      TRY(transaction.db.query("SELECT coalesce(max(id), 0) FROM audit_log", {}));
  return rows.at(0).integer(0);
}

}  // namespace tenure::platform
