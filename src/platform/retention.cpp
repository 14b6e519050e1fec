#include "platform/retention.hpp"

#include "platform/batch/holds.hpp"
#include "platform/clock.hpp"
#include "platform/live.hpp"
#include "platform/log.hpp"
#include "platform/site/entries.hpp"
#include "platform/storage/archive.hpp"
#include "platform/storage/doors.hpp"
#include "site/retention.hpp"

namespace tenure::platform {
namespace {

constexpr const char* logs_document = "logs_forgotten";
constexpr std::int64_t batch_size = 50;

// A place in the order in which workloads ended.
struct Mark {
  std::int64_t ended_at = 0;
  std::int64_t id = 0;
};
BOOST_DESCRIBE_STRUCT(Mark, (), (ended_at, id))

// The next after `mark`, with the array that each is in, or else its own id.
Result<store::Rows> ended_before(const Transaction& transaction, Time before, const Mark& mark) {
  return transaction.db.query(
      "SELECT ended_at, id, coalesce(array_id, id) FROM workloads "
      "LEFT JOIN array_tasks ON workload_id = id "
      "WHERE ended_at >= $1 AND ended_at < $3 AND (ended_at > $1 OR id > $2) "
      "ORDER BY ended_at, id LIMIT $4",
      {mark.ended_at, mark.id, stored(before), batch_size});
}

void discard_log(const Write& write, WorkloadId id) {
  const Result<> gone = write.backend.discard_log(id);
  if (!gone) log(fmt::format("The log of workload {} remains: {}", id.value, gone.error().message));
}

// Each chore says whether there may be more. A log goes within the write, so that its workload
// cannot be run again meanwhile. One that could not be archived stays.
Result<bool> forget_logs(const Write& write, Time before) {
  auto mark = TRY(decode_record<Mark>(TRY(load_document(write, logs_document)).value_or("{}")));
  std::int64_t count = 0;
  for (const store::Row& row : TRY(ended_before(write, before, mark))) {
    const WorkloadId id{row.integer(1)};
    const std::optional<Archiving> copy = TRY(archiving_of(write, id));
    if (copy && copy->state == ArchiveState::pending) break;
    if (!copy || copy->state == ArchiveState::done) discard_log(write, id);
    mark = {row.integer(0), id.value};
    ++count;
  }
  if (count > 0) TRY(save_document(write, logs_document, to_json_text(mark)));
  return count == batch_size;
}

// One pass over the ended workloads. An array goes whole, or not at all.
class WorkSweep {
 public:
  Result<bool> operator()(const Write& write, Time before) {
    const store::Rows rows = TRY(ended_before(write, before, mark_));
    if (rows.empty()) return false;
    mark_ = {rows.back().integer(0), rows.back().integer(1)};
    TRY(spare_what_is_depended_on(write));
    for (const store::Row& row : rows) {
      if (!seen_.insert(row.integer(2)).second) continue;
      const std::vector<WorkloadId> ids = TRY(due_with(write, row.integer(2), before));
      // The first task has the script.
      for (const WorkloadId id : std::views::reverse(ids)) TRY(forget(write, id));
    }
    return true;
  }

 private:
  // A job that is run again waits for these again.
  Result<> spare_what_is_depended_on(const Transaction& transaction) {
    for (const store::Row& row : TRY(transaction.db.query(
             R"(SELECT id, terms FROM holds WHERE id > $1 AND terms LIKE '%"on":%' ORDER BY id)",
             {last_hold_}))) {
      last_hold_ = row.integer(0);
      for (const Dependency& one : TRY(decode_record<HoldTerms>(row.text(1))).dependencies.each)
        spared_.insert(one.on);
    }
    return {};
  }

  // It and the rest of its array, or none. The newest stays, so that no id is used twice.
  Result<std::vector<WorkloadId>> due_with(const Transaction& transaction, std::int64_t first,
                                           Time before) const {
    std::vector<WorkloadId> ids;
    for (const store::Row& row : TRY(transaction.db.query(
             "SELECT w.id, CASE WHEN w.ended_at < $2 AND w.id < (SELECT max(id) FROM workloads) "
             "AND NOT EXISTS (SELECT 1 FROM app_workloads WHERE workload_id = w.id) "
             "AND NOT EXISTS (SELECT 1 FROM admissions WHERE workload_id = w.id) "
             "AND NOT EXISTS (SELECT 1 FROM archivings WHERE workload_id = w.id AND step <> '') "
             "AND NOT EXISTS (SELECT 1 FROM scratch WHERE workload_id = w.id "
             "AND phase <> 'destroyed') THEN 1 ELSE 0 END FROM workloads w WHERE w.id IN "
             "(SELECT workload_id FROM array_tasks WHERE array_id = $1 UNION SELECT $1) "
             "ORDER BY w.id",
             {first, stored(before)}))) {
      const WorkloadId id = ids.emplace_back(row.integer(0));
      const std::optional<Archiving> copy = TRY(archiving_of(transaction, id));
      if (row.integer(1) == 0 || spared_.contains(id) ||
          (copy && copy->state != ArchiveState::done)) {
        return std::vector<WorkloadId>{};
      }
    }
    return ids;
  }

  static Result<> forget(const Write& write, WorkloadId id) {
    discard_log(write, id);
    for (const char* table : {"workload_surroundings", "attempts", "scripts", "array_tasks",
                              "mounts", "host_access", "archivings", "runs", "scratch"}) {
      TRY(write.db.execute(fmt::format("DELETE FROM {} WHERE workload_id = $1", table),
                           {id.value}));
    }
    TRY(write.db.execute("DELETE FROM holds WHERE id = $1", {id.value}));
    write.live.news().note("workloads");
    return write.db.execute("DELETE FROM workloads WHERE id = $1", {id.value});
  }

  Mark mark_;
  std::int64_t last_hold_ = 0;
  std::set<WorkloadId> spared_;
  std::set<std::int64_t> seen_;
};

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
  const auto kept = TRY(read_as<site::Retention>(platform, as_server, settings));
  using Chore = std::pair<std::function<Result<bool>(const Write&, Time)>, std::optional<Duration>>;
  for (const Chore& chore : {Chore{forget_logs, kept.logs},
                             {WorkSweep(), kept.ended_work},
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
