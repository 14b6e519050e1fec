#include "platform/retention.hpp"

#include "platform/batch/holds.hpp"
#include "platform/clock.hpp"
#include "platform/live.hpp"
#include "platform/site/entries.hpp"
#include "platform/storage/doors.hpp"
#include "site/retention.hpp"

namespace tenure::platform {
namespace {

constexpr const char* logs_document = "logs_forgotten";
constexpr std::int64_t batch_size = 50;

// The last whose log has gone, in the order of their ends.
struct LogMark {
  std::int64_t ended_at = 0;
  std::int64_t id = 0;
};
BOOST_DESCRIBE_STRUCT(LogMark, (), (ended_at, id))

// Each of these says whether there may be more. A log goes within the write, so that its workload
// cannot be run again meanwhile.
Result<bool> forget_logs(const Write& write, Time before) {
  auto mark = TRY(decode_record<LogMark>(TRY(load_document(write, logs_document)).value_or("{}")));
  std::int64_t count = 0;
  for (const store::Row& row :
       TRY(write.db.query("SELECT ended_at, id, (SELECT count(*) FROM archivings WHERE workload_id "
                          "= id AND step = 'copy') "
                          "FROM workloads WHERE ended_at >= $1 AND ended_at < $3 AND (ended_at > "
                          "$1 OR id > $2) ORDER BY ended_at, id LIMIT $4",
                          {mark.ended_at, mark.id, stored(before), batch_size}))) {
    if (row.integer(2) != 0 || !write.backend.discard_log(WorkloadId{row.integer(1)})) break;
    mark = {row.integer(0), row.integer(1)};
    ++count;
  }
  if (count > 0) TRY(save_document(write, logs_document, to_json_text(mark)));
  return count == batch_size;
}

// A job that is run again waits for these again.
Result<std::string> ids_depended_on(const Transaction& transaction) {
  std::set<std::int64_t> ids{0};
  for (const HoldTerms& terms : TRY(query_records<HoldTerms>(
           transaction, R"(SELECT terms FROM holds WHERE terms LIKE '%"on":%')"))) {
    for (const Dependency& one : terms.dependencies.each) ids.insert(one.on.value);
  }
  return fmt::to_string(fmt::join(ids, ","));
}

// The newest stays, so that no id is used twice. An array goes only once all of it is due, and its
// first task last, since that has the script.
Result<bool> forget_work(const Write& write, Time before) {
  const auto mark =
      TRY(decode_record<LogMark>(TRY(load_document(write, logs_document)).value_or("{}")));
  constexpr std::string_view due =
      "FROM workloads w LEFT JOIN array_tasks t ON t.workload_id = w.id "
      "WHERE w.ended_at < $1 AND (w.ended_at < $2 OR (w.ended_at = $2 AND w.id <= $3)) AND w.id < "
      "(SELECT max(id) FROM workloads) "
      "AND NOT EXISTS (SELECT 1 FROM app_workloads WHERE workload_id = w.id) "
      "AND NOT EXISTS (SELECT 1 FROM admissions WHERE workload_id = w.id) "
      "AND NOT EXISTS (SELECT 1 FROM archivings WHERE workload_id = w.id AND step <> '') "
      "AND NOT EXISTS (SELECT 1 FROM scratch WHERE workload_id = w.id AND phase <> 'destroyed') "
      "AND NOT EXISTS (SELECT 1 FROM array_tasks s JOIN workloads o ON o.id = s.workload_id WHERE "
      "s.array_id = t.array_id "
      "AND o.id <> w.id AND (w.id = t.array_id OR o.ended_at IS NULL OR o.ended_at >= $1))";
  const store::Rows rows = TRY(
      write.db.query(fmt::format("SELECT w.id {0} AND w.id NOT IN ({1}) AND coalesce(t.array_id, "
                                 "w.id) NOT IN ({1}) ORDER BY w.ended_at LIMIT $4",
                                 due, TRY(ids_depended_on(write))),
                     {stored(before), mark.ended_at, mark.id, batch_size}));
  for (const store::Row& row : rows) {
    std::ignore = write.backend.discard_log(WorkloadId{row.integer(0)});  // and its folder, by now
    for (const char* table : {"workload_surroundings", "attempts", "scripts", "array_tasks",
                              "mounts", "host_access", "archivings", "runs", "scratch"}) {
      TRY(write.db.execute(fmt::format("DELETE FROM {} WHERE workload_id = $1", table),
                           {row.integer(0)}));
    }
    TRY(write.db.execute("DELETE FROM holds WHERE id = $1", {row.integer(0)}));
    TRY(write.db.execute("DELETE FROM workloads WHERE id = $1", {row.integer(0)}));
  }
  if (!rows.empty()) write.live.news().note("workloads");
  return !rows.empty();
}

Result<bool> forget_audit(const Write& write, Time before) {
  return !TRY(write.db.query(
                  "DELETE FROM audit_log WHERE id IN (SELECT id FROM audit_log ORDER BY id LIMIT "
                  "1000) "
                  "AND made_at < $1 AND id < (SELECT max(id) FROM audit_log) RETURNING id",
                  {stored(before)}))
              .empty();
}

Result<site::Retention> settings(const Read& read) {
  const std::optional<Entry> entry = TRY(entry_named(read, {"retention", "retention"}, ""));
  return decode_record<site::Retention>(entry ? entry->record : "{}");
}

}  // namespace

Result<> forget_the_old(Platform& platform, const std::stop_token& stop) {
  auto kept = TRY(read_as<site::Retention>(platform, as_server, settings));
  if (kept.ended_work) kept.logs = std::min(kept.logs.value_or(*kept.ended_work), *kept.ended_work);
  using Chore = std::pair<Result<bool> (*)(const Write&, Time), std::optional<Duration>>;
  for (const Chore& chore : {Chore{forget_logs, kept.logs},
                             {forget_work, kept.ended_work},
                             {forget_audit, kept.audit_log}}) {
    for (bool goes_on = chore.second.has_value(); goes_on && !stop.stop_requested();) {
      TRY(write_as(platform, as_server, [&](const Write& write) -> Result<> {
        goes_on = TRY(chore.first(write, write.now - *chore.second));
        return {};
      }));
    }
  }
  return {};
}

}  // namespace tenure::platform
