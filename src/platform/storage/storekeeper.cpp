#include "platform/storage/storekeeper.hpp"

#include "backends/backend.hpp"
#include "backends/cluster.hpp"
#include "platform/audit/audit.hpp"
#include "platform/clock.hpp"
#include "platform/live.hpp"
#include "platform/log.hpp"
#include "platform/storage/archive.hpp"
#include "platform/storage/doors.hpp"
#include "platform/storage/measuring.hpp"
#include "platform/storage/mounts.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

using Stop = std::stop_token;
// True if there may be more to do at once.
using Chore = std::function<Result<bool>(const Stop&)>;

constexpr std::chrono::milliseconds pause{500};
constexpr std::chrono::hours retry_removal_after{1};

// A chore fails when the store does, which the writer reports.
void repeat(const Stop& stop, const Chore& chore) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stop.stop_requested()) {
    if (!chore(stop).value_or(false)) stopped.wait_for(lock, stop, pause, [] { return false; });
  }
}

// Files are out of reach while a cluster's API server is, which is no failure of a copy.
bool is_cut_off(const backends::Backend& backend) {
  return backend.cluster() != nullptr && backend.cluster()->status().trouble;
}

Result<bool> copy_next(Platform& platform, const backends::Backend& backend, const Stop& stop) {
  const auto copy = TRY(read_as<std::optional<ArchiveRecord>>(platform, as_server, next_to_copy));
  if (!copy) return false;
  const auto into = read_as<backends::Tree>(
      platform, as_server, [&](const Read& read) { return destination_of(read, *copy); });
  if (!into && into.error().fault == Fault::unavailable) return false;
  const Result<> outcome =
      into ? backend.files()->archive(copy->workload, *into, stop) : std::unexpected(into.error());
  if (stop.stop_requested() || (!outcome && is_cut_off(backend))) return false;
  TRY(write_as(platform, as_server, [&](const Write& write) {
    write.live.news().note("workloads");
    return record_copy(write, *copy, outcome);
  }));
  return true;
}

Result<bool> clear_next(Platform& platform, const backends::Backend& backend, const Stop& stop) {
  const auto id = TRY(read_as<std::optional<WorkloadId>>(platform, as_server, next_to_clear));
  if (!id) return false;
  bool begun = false;
  backends::Tree folder{.workload = *id};
  TRY(write_as(platform, as_server, [&](const Write& write) -> Result<> {
    // Its account may be gone, and takes no part in this.
    folder.identity.group_number = TRY(identity_of(write, *id)).group_number;
    begun = TRY(begin_clearing(write, *id));
    return {};
  }));
  if (!begun) return true;
  const Result<> cleared = backend.files()->destroy(folder, stop);
  if (stop.stop_requested()) return false;
  if (!cleared) log(fmt::format("Files of job {} remain: {}.", id->value, cleared.error().message));
  TRY(write_as(platform, as_server, [&](const Write& write) { return end_clearing(write, *id); }));
  return true;
}

Result<bool> remove_next(Platform& platform, const backends::Backend& backend, const Stop& stop) {
  const auto due = TRY(read_as<store::Rows>(platform, as_server, [](const Read& read) {
    return read.db.query("SELECT id, record FROM discarded_disks WHERE try_at <= $1 LIMIT 1",
                         {stored(read.now)});
  }));
  if (due.empty()) return false;
  const std::int64_t id = due[0].integer(0);
  const Result<> removed = backend.files()->destroy(
      {.volume = TRY(decode_record<backends::Disk>(due[0].text(1)))}, stop);
  if (stop.stop_requested()) return false;
  if (!removed) log(fmt::format("Files of volume {} remain: {}.", id, removed.error().message));
  TRY(write_as(platform, as_server, [&](const Write& write) {
    if (removed) return write.db.execute("DELETE FROM discarded_disks WHERE id = $1", {id});
    return write.db.execute("UPDATE discarded_disks SET try_at = $2 WHERE id = $1",
                            {id, stored(write.now + retry_removal_after)});
  }));
  return true;
}

Result<bool> measure_next(Platform& platform, const backends::Backend& backend, const Stop& stop) {
  const auto due =
      TRY(read_as<std::vector<VolumeRecord>>(platform, as_server, [](const Read& read) {
        return volumes_where(read, "v.measure_at <= $1 ORDER BY v.measure_at LIMIT 1",
                             {stored(read.now)});
      }));
  if (due.empty()) return false;
  TRY(measure_volume(platform, *backend.files(), due.front(), stop));
  return true;
}

// A mount cannot be taken from running processes, so the work starts again without it.
Result<> restart_overreaching(const Write& write) {
  scheduler::Scheduler& scheduler = write.live.scheduler();
  for (const WorkloadId id : TRY(overreaching(write))) {
    const scheduler::Request request = TRY(record_of(write, id)).request;
    if (const Result<> restarted = scheduler.restart(id, request); !restarted) {
      if (!scheduler.cancel(id)) continue;
      Job job = TRY(job_of(write, id));
      job.cancelled_because = fmt::format(
          "It lost access to some of its files, and cannot start again without them: {}",
          restarted.error().message);
      TRY(save_job(write, id, job));
    }
    TRY(audit(write, {.action = "withdrawVolume"},
              {.kind = "workload", .name = std::to_string(id.value)}));
  }
  return {};
}

// Whatever changes access is audited, so the mounts need a look only when the log has grown.
Result<bool> guard(Platform& platform, std::optional<std::int64_t>& seen) {
  std::int64_t last = 0;
  const auto breached = [&](const Read& read) -> Result<bool> {
    last = TRY(last_audit_id(read));
    if (seen == last) return false;
    const store::Rows news = TRY(read.db.query(
        "SELECT id FROM audit_log WHERE id > $1 AND kind NOT IN ('workload', 'file', 'request', "
        "'session', 'token') LIMIT 1",
        {seen.value_or(last)}));
    return (!seen || !news.empty()) && !TRY(overreaching(read)).empty();
  };
  if (TRY(read_as<bool>(platform, as_server, breached))) {
    TRY(write_as(platform, as_server, restart_overreaching));
  }
  seen = last;
  return false;
}

}  // namespace

Storekeeper::Storekeeper(Platform& platform, const backends::Backend& backend) {
  if (backend.files() == nullptr) return;
  threads_.emplace_back(
      repeat, [&platform, seen = std::optional<std::int64_t>()](const Stop& /*stop*/) mutable {
        return guard(platform, seen);
      });
  for (const auto chore : {copy_next, clear_next, remove_next, measure_next}) {
    threads_.emplace_back(repeat, [&platform, &backend, chore](const Stop& stop) {
      return is_cut_off(backend) ? Result<bool>(false) : chore(platform, backend, stop);
    });
  }
}

}  // namespace tenure::platform
