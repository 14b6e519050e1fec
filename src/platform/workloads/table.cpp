#include "platform/workloads/table.hpp"

#include "platform/clock.hpp"
#include "platform/scratch/record.hpp"
#include "platform/secrets/seal.hpp"
#include "platform/storage/archive.hpp"
#include "platform/storage/mounts.hpp"
#include "platform/workloads/attempts.hpp"
#include "platform/workloads/filter.hpp"
#include "platform/workloads/summary.hpp"

namespace tenure::platform {
namespace {

using scheduler::Phase;

constexpr std::string_view sealed_as = "surroundings";
constexpr std::string_view select_shown =
    "SELECT record, job, name, state, simulated, ended_at, "
    "(SELECT count(*) FROM held_workloads WHERE workload_id = workloads.id) FROM workloads";

std::unexpected<Error> no_such(WorkloadId id) {
  return fail(Fault::not_found, "there is no workload {}", id.value);
}

template <class T>
Result<T> one(const Transaction& transaction, std::string_view sql, WorkloadId id) {
  std::vector<T> found = TRY(query_records<T>(transaction, sql, {id.value}));
  if (found.empty()) return no_such(id);
  return std::move(found.front());
}

WorkloadState state_of(Phase phase, const Attempt& last) {
  using enum WorkloadState;
  switch (phase) {
    case Phase::waiting:
    case Phase::claiming: return waiting;
    case Phase::running: return last.started_at ? running : starting;
    case Phase::leaving: return stopping;
    case Phase::finished: return last.exit_code == 0 ? succeeded : failed;
    case Phase::failed: return failed;
    case Phase::cancelled: break;
  }
  return cancelled;
}

Result<Workload> shown(const Transaction& transaction, const store::Row& row) {
  const auto record = TRY(decode_record<scheduler::Workload>(row.text(0)));
  const scheduler::Request& request = record.request;
  const scheduler::Progress& progress = record.progress;
  const Job job = TRY(decode_record<Job>(row.text(1)));
  const WorkloadState state = TRY(parse_word<WorkloadState>(row.text(3)));
  const Attempt last = TRY(find_attempt(transaction, {record.id, progress.attempt}));
  Workload workload{.id = record.id,
                    .name = row.text(2),
                    .kind = request.kind,
                    .state = state,
                    .command = job.command,
                    .user = request.user,
                    .project = request.project,
                    .group = request.group,
                    .pool = request.pool,
                    .queue = request.queue,
                    .tier = request.tier,
                    .urgency = request.urgency,
                    .protected_ = request.protected_.value_or(false),
                    .workers = request.workers,
                    .gpus = request.gpus,
                    .cpus = request.cpus,
                    .memory = request.memory,
                    .models = request.models,
                    .time_limit = request.time_limit,
                    .auto_queue = request.auto_queue,
                    .express = state == WorkloadState::waiting && progress.express != 0,
                    .guaranteed = progress.guaranteed,
                    .simulated = row.integer(4) != 0,
                    .attempts = progress.attempt,
                    .evictions = progress.evictions,
                    .submitted_at = job.held_since.value_or(progress.submitted),
                    .script_name = job.script_name,
                    .notes = job.notes,
                    .array = job.array,
                    .dependency = job.dependency,
                    .held = row.integer(6) != 0,
                    .length = job.length,
                    .image = job.image,
                    .device_class = request.device_class};
  if (request.gpu_memory) workload.gpu_memory = request.gpu_memory;
  if (state != WorkloadState::waiting) {
    workload.placement = last.placement;
    workload.started_at = last.started_at;
    workload.share_limit = last.share_limit;
  }
  workload.volumes = TRY(mounts_of(transaction, record.id));
  if (has_ended(state) && request.kind == scheduler::Kind::job) {
    workload.archive = TRY(archiving_of(transaction, record.id));
  }
  if (job.scratch) {
    workload.scratch =
        TRY(platform::shown(transaction, TRY(find_scratch(transaction, *job.scratch))));
  }
  if (progress.phase == Phase::leaving) workload.notice = progress.notice;
  if (progress.phase == Phase::running) workload.reason = last.hindrance;
  if (progress.phase == Phase::failed) workload.reason = progress.failure;
  if (progress.phase == Phase::cancelled) workload.reason = job.cancelled_because;
  if (progress.phase == Phase::finished) {
    workload.exit_code = last.exit_code;
    workload.reason = last.reason;
  }
  if (!row.is_null(5)) workload.ended_at = time_from(row.integer(5));
  return workload;
}

}  // namespace

Result<Workload> find_workload(const Transaction& transaction, WorkloadId id) {
  const store::Rows rows =
      TRY(transaction.db.query(fmt::format("{} WHERE id = $1", select_shown), {id.value}));
  if (rows.empty()) return no_such(id);
  return shown(transaction, rows[0]);
}

Result<std::vector<Workload>> list_workloads(const Read& read, const WorkloadFilter& filter) {
  std::vector<Workload> workloads;
  for (const store::Row& row : TRY(rows_that_match(read, select_shown, filter))) {
    workloads.push_back(TRY(shown(read, row)));
  }
  return workloads;
}

Result<std::string> name_of(const Transaction& transaction, WorkloadId id) {
  const store::Rows rows =
      TRY(transaction.db.query("SELECT name FROM workloads WHERE id = $1", {id.value}));
  if (rows.empty()) return no_such(id);
  return rows[0].text(0);
}

Result<std::map<WorkloadState, std::int64_t>> count_live(const Transaction& transaction) {
  using enum WorkloadState;
  std::map<WorkloadState, std::int64_t> counts{
      {waiting, 0}, {starting, 0}, {running, 0}, {stopping, 0}};
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT state, count(*) FROM workloads WHERE ended_at IS NULL GROUP BY state", {}))) {
    counts[TRY(parse_word<WorkloadState>(row.text(0)))] = row.integer(1);
  }
  return counts;
}

Result<WorkloadId> next_workload_id(const Transaction& transaction) {
  const store::Rows last = TRY(transaction.db.query(
      "SELECT coalesce((SELECT max(id) FROM workloads), 0), coalesce((SELECT CAST(body AS BIGINT) "
      "FROM documents WHERE name = 'last_workload_in_folder'), 0)",
      {}));
  return WorkloadId{std::max(last.at(0).integer(0), last.at(0).integer(1)) + 1};
}

Result<WorkloadId> insert_workload(const Transaction& transaction, const Submission& submission,
                                   Job job) {
  job.command = submission.command;
  job.size = submission;
  job.named = submission.name.has_value();
  job.image = submission.image;
  const WorkloadId id = TRY(next_workload_id(transaction));
  TRY(transaction.db.execute(
      "INSERT INTO workloads "
      "(id, name, job, record, user_name, project, group_name, pool, state, simulated) "
      "VALUES ($1, $2, $3, '', '', '', '', '', '', 0)",
      {id.value, name_of(submission), to_json_text(job)}));
  TRY(transaction.db.execute(
      "INSERT INTO workload_surroundings (workload_id, body) VALUES ($1, $2)",
      {id.value, seal(to_json_text<Surroundings>(submission), sealed_as)}));
  return id;
}

Result<Job> job_of(const Transaction& transaction, WorkloadId id) {
  return one<Job>(transaction, "SELECT job FROM workloads WHERE id = $1", id);
}

Result<> save_job(const Transaction& transaction, WorkloadId id, const Job& job) {
  return transaction.db.execute("UPDATE workloads SET job = $2 WHERE id = $1",
                                {id.value, to_json_text(job)});
}

Result<Surroundings> surroundings_of(const Transaction& transaction, WorkloadId id) {
  const store::Rows rows = TRY(transaction.db.query(
      "SELECT body FROM workload_surroundings WHERE workload_id = $1", {id.value}));
  if (rows.empty()) return no_such(id);
  const Result<std::string> body = unseal(rows[0].text(0), sealed_as);
  if (body) return decode_record<Surroundings>(*body);
  return fail(Fault::conflict, "the environment of workload {} cannot be read: {}", id.value,
              body.error().message);
}

Result<scheduler::Workload> record_of(const Transaction& transaction, WorkloadId id) {
  return one<scheduler::Workload>(transaction, "SELECT record FROM workloads WHERE id = $1", id);
}

Result<std::vector<scheduler::Workload>> live_records(const Transaction& transaction) {
  return query_records<scheduler::Workload>(
      transaction,
      "SELECT record FROM workloads WHERE ended_at IS NULL "
      "AND NOT EXISTS (SELECT 1 FROM held_workloads WHERE workload_id = workloads.id) ORDER BY id");
}

Result<> save_record(const Transaction& transaction, const scheduler::Workload& record,
                     bool simulated) {
  const scheduler::Request& request = record.request;
  const scheduler::Progress& progress = record.progress;
  const Attempt last = TRY(find_attempt(transaction, {record.id, progress.attempt}));
  std::optional<Time> ended_at;
  if (record.ended()) ended_at = transaction.now;
  // A command may have ended while the server was down.
  if (progress.phase == Phase::finished && last.ended_at) ended_at = last.ended_at;
  const WorkloadState state = state_of(progress.phase, last);
  const auto standing =
      standing_of(request.tier, state, progress.express != 0, progress.guaranteed);
  return transaction.db.execute(
      "UPDATE workloads SET record = $2, user_name = $3, project = $4, group_name = $5, pool = $6, "
      "state = $7, simulated = $8, ended_at = $9, standing = $10, workers = $11, gpus = $12, "
      "evictions = $13, submitted_at = $14 WHERE id = $1",
      {record.id.value, to_json_text(record), request.user, request.project, request.group,
       request.pool, std::string(to_word(state)), std::int64_t{simulated ? 1 : 0},
       stored_or_null(ended_at), standing ? std::string(to_word(*standing)) : store::Value{},
       std::int64_t{request.workers}, request.gpus.value, std::int64_t{progress.evictions},
       stored_or_null(progress.submitted)});
}

Result<> mark_running(const Transaction& transaction, WorkloadId id) {
  return transaction.db.execute(
      "UPDATE workloads SET state = 'running' WHERE id = $1 AND state = 'starting'", {id.value});
}

}  // namespace tenure::platform
