#include "platform/storage/archive.hpp"

#include <algorithm>

#include "base/quantity.hpp"
#include "platform/clock.hpp"
#include "platform/identity/users.hpp"
#include "platform/site/applied.hpp"
#include "platform/storage/mounts.hpp"
#include "platform/storage/settings.hpp"
#include "platform/storage/table.hpp"
#include "platform/workloads/attempts.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

// Many jobs may end together, and an archive has many files.
constexpr Duration archive_measured_within{60};

Result<> save(const Transaction& transaction, const ArchiveRecord& copy, const char* step) {
  return transaction.db.execute(
      "INSERT INTO archivings (workload_id, record, step, since) VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (workload_id) DO UPDATE SET record = excluded.record, step = excluded.step, "
      "since = excluded.since",
      {copy.workload.value, to_json_text(copy), std::string(step), stored(transaction.now)});
}

Result<std::optional<ArchiveRecord>> first_where(const Transaction& transaction,
                                                 std::string_view where,
                                                 const store::Values& parameters) {
  const auto found = TRY(query_records<ArchiveRecord>(
      transaction, fmt::format("SELECT record FROM archivings WHERE {} LIMIT 1", where),
      parameters));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

// The workload must have been started, so that its group has a number.
}  // namespace

Result<backends::Identity> identity_of(const Transaction& transaction, WorkloadId id) {
  const scheduler::Request request = TRY(record_of(transaction, id)).request;
  return backends::Identity{TRY(unix_account_of(transaction, request.user)),
                            TRY(group_number(transaction, request.group))};
}

Result<> wind_up(const Transaction& transaction, const scheduler::Workload& workload) {
  if (workload.progress.attempt == 0) return {};
  for (const MountedVolume& mount : TRY(mounts_of(transaction, workload.id))) {
    if (mount.access == Level::write) TRY(expect_change(transaction, mount.id, {}));
  }
  if (workload.request.kind == scheduler::Kind::service)
    return clear_later(transaction, workload.id);
  if (workload.request.kind != scheduler::Kind::job) return {};
  const auto ran = [](const Attempt& attempt) { return attempt.started_at.has_value(); };
  if (std::ranges::none_of(TRY(attempts_of(transaction, workload.id)), ran)) return {};
  const std::optional<VolumeRecord> archive = TRY(archive_of(transaction, workload.request.group));
  if (!archive) return {};
  if (!archive->disk) TRY(expect_change(transaction, archive->id, archive_measured_within));
  const std::string path = fmt::format("{}/{}", workload.request.project, workload.id.value);
  return save(transaction,
              {{.volume = archive->id, .path = path}, workload.id, workload.progress.attempt},
              "copy");
}

Result<> clear_later(const Transaction& transaction, WorkloadId id) {
  return save(transaction, {{}, id}, "keep");
}

Result<std::optional<ArchiveRecord>> archiving_of(const Transaction& transaction, WorkloadId id) {
  return first_where(transaction, "workload_id = $1", {id.value});
}

Result<> retry_archiving(const Transaction& transaction, WorkloadId id) {
  std::optional<ArchiveRecord> copy = TRY(archiving_of(transaction, id));
  if (!copy || copy->state != ArchiveState::failed) {
    return fail(Fault::conflict, "workload {} has no failed copy to the archive: {}", id.value,
                copy ? fmt::format("it is {}", to_word(copy->state))
                     : "only a job that has run and ended is archived");
  }
  copy->state = ArchiveState::pending;
  copy->error.reset();
  return save(transaction, *copy, "copy");
}

Result<> forget_archiving(const Transaction& transaction, WorkloadId id) {
  const store::Rows gone = TRY(transaction.db.query(
      "DELETE FROM archivings WHERE workload_id = $1 RETURNING step", {id.value}));
  if (gone.empty() || gone[0].text(0) != "clear") return {};
  return fail(Fault::conflict, "the old files of workload {} are being removed; try again shortly",
              id.value);
}

Result<std::optional<ArchiveRecord>> next_to_copy(const Transaction& transaction) {
  return first_where(transaction, "step = 'copy' ORDER BY since", {});
}

Result<backends::Tree> destination_of(const Transaction& transaction, const ArchiveRecord& copy) {
  const VolumeRecord archive = TRY(find_volume(transaction, copy.volume));
  if (is_full(archive)) {
    return fail(Fault::refused, "the archive of group {} is full, at its size of {}", archive.group,
                to_text(archive.size.value_or(Bytes{})));
  }
  return backends::Tree{.volume = archive.disk,
                        .top = copy.path,
                        .identity = TRY(identity_of(transaction, copy.workload))};
}

Result<> record_copy(const Transaction& transaction, ArchiveRecord copy, const Result<>& outcome) {
  const std::optional<ArchiveRecord> present = TRY(archiving_of(transaction, copy.workload));
  if (!present || present->attempt != copy.attempt) return {};
  copy.state = outcome ? ArchiveState::done : ArchiveState::failed;
  if (!outcome) {
    copy.error = outcome.error().message;
    return save(transaction, copy, "");
  }
  if (!TRY(volumes_where(transaction, "v.id = $1", {copy.volume})).empty()) {
    TRY(expect_change(transaction, copy.volume, archive_measured_within));
  }
  return save(transaction, copy, "keep");
}

Result<std::optional<WorkloadId>> next_to_clear(const Transaction& transaction) {
  auto copy = TRY(first_where(transaction, "step = 'clear'", {}));
  if (!copy) {
    const Duration keep = TRY(storage_settings(transaction)).keep_work.value_or(Duration{});
    copy = TRY(first_where(transaction, "step = 'keep' AND since <= $1",
                           {stored(transaction.now - keep)}));
  }
  return copy.transform([](const ArchiveRecord& found) { return found.workload; });
}

Result<bool> begin_clearing(const Transaction& transaction, WorkloadId id) {
  return !TRY(transaction.db.query("UPDATE archivings SET step = 'clear' WHERE workload_id = $1 "
                                   "AND step IN ('keep', 'clear') RETURNING step",
                                   {id.value}))
              .empty();
}

Result<> end_clearing(const Transaction& transaction, WorkloadId id) {
  return transaction.db.execute("UPDATE archivings SET step = '' WHERE workload_id = $1",
                                {id.value});
}

Result<backends::Tree> output_of(const Transaction& transaction, WorkloadId id) {
  if (TRY(record_of(transaction, id)).progress.attempt == 0) {
    return fail(Fault::not_found, "workload {} has not started, and so has no output", id.value);
  }
  backends::Tree tree{.workload = id,
                      .top = backends::output_folder,
                      .identity = TRY(identity_of(transaction, id))};
  const std::optional<ArchiveRecord> copy = TRY(archiving_of(transaction, id));
  if (copy && copy->state == ArchiveState::done) {
    tree.volume = TRY(find_volume(transaction, copy->volume)).disk;
    tree.top = fmt::format("{}/{}", copy->path, backends::output_folder);
  }
  return tree;
}

}  // namespace tenure::platform
