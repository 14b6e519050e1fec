#include "platform/storage/table.hpp"

#include "platform/clock.hpp"
#include "platform/identity/secrets.hpp"
#include "platform/site/applied.hpp"
#include "platform/storage/settings.hpp"
#include "platform/usage/meter.hpp"
#include "site/storage.hpp"

namespace tenure::platform {

Result<std::vector<VolumeRecord>> volumes_where(const Transaction& transaction,
                                                std::string_view where,
                                                const store::Values& parameters) {
  return query_records<VolumeRecord>(
      transaction, fmt::format("SELECT v.record FROM volumes v WHERE {}", where), parameters);
}

Result<VolumeRecord> find_volume(const Transaction& transaction, std::int64_t id) {
  std::vector<VolumeRecord> found = TRY(volumes_where(transaction, "v.id = $1", {id}));
  if (found.empty()) return fail(Fault::not_found, "there is no volume {}", id);
  return std::move(found.front());
}

Result<std::optional<VolumeRecord>> archive_of(const Transaction& transaction,
                                               const std::string& group) {
  const std::vector<VolumeRecord> found =
      TRY(volumes_where(transaction, "v.group_name = $1 AND v.project = '' AND v.name = $2",
                        {group, std::string(archive_name)}));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

Result<std::vector<VolumeRecord>> volumes_in(const Transaction& transaction,
                                             const std::string& project) {
  return volumes_where(
      transaction,
      "v.id IN (SELECT volume_id FROM volume_bindings WHERE project = $1) ORDER BY v.id",
      {project});
}

Result<std::vector<std::string>> projects_of(const Transaction& transaction, std::int64_t volume) {
  std::vector<std::string> projects;
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT project FROM volume_bindings WHERE volume_id = $1 ORDER BY project",
           {volume}))) {
    projects.push_back(row.text(0));
  }
  return projects;
}

Result<> save_volume(const Transaction& transaction, const VolumeRecord& volume) {
  TRY(meter_volume(transaction, volume, volume.used));
  return transaction.db.execute(
      "INSERT INTO volumes (id, record, name, group_name, project, size, measure_at) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO UPDATE SET "
      "record = excluded.record, group_name = excluded.group_name, size = excluded.size, "
      "measure_at = excluded.measure_at",
      {volume.id, to_json_text(volume), volume.name, volume.group, volume.project.value_or(""),
       volume.size.value_or(Bytes{}).value, stored_or_null(volume.measure_at)});
}

Result<VolumeRecord> expect_change(const Transaction& transaction, std::int64_t id, Duration soon) {
  VolumeRecord volume = TRY(find_volume(transaction, id));
  if (!volume.disk) {
    // The id alone could name another's files: in a shared folder, or after a restore.
    const std::string name = fmt::format("{}-{}", id, TRY(random_secret(4)));
    const site::StorageLane lane = TRY(lane_named(transaction, volume.lane));
    volume.disk = {
        .name = name,
        .lane_folder = lane.folder.value_or(""),
        .group_number = TRY(group_number(transaction, volume.group)),
        .storage_class = lane.storage_class.value_or(""),
        .size = volume.size.value_or(Bytes{}),
        .project = volume.lane == site::one_node_lane ? volume.project.value_or("") : ""};
  }
  ++volume.changes;
  const Time due = transaction.now + soon;
  volume.measure_at = std::min(due, volume.measure_at.value_or(due));
  TRY(save_volume(transaction, volume));
  return volume;
}

Result<> discard_volume(const Transaction& transaction, const VolumeRecord& volume) {
  TRY(meter_volume(transaction, volume, {}));
  TRY(transaction.db.execute("DELETE FROM volumes WHERE id = $1", {volume.id}));
  if (!volume.disk) return {};
  return transaction.db.execute(
      "INSERT INTO discarded_disks (id, record, try_at) VALUES ($1, $2, $3)",
      {volume.id, to_json_text(*volume.disk), stored(transaction.now)});
}

Result<std::vector<WorkloadId>> users_of(const Transaction& transaction, std::int64_t volume) {
  std::vector<WorkloadId> ids;
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT w.id FROM workloads w CROSS JOIN mounts m WHERE w.ended_at IS NULL "
           "AND m.workload_id = w.id AND m.volume_id = $1 AND m.level > 0 ORDER BY w.id",
           {volume}))) {
    ids.push_back(WorkloadId{row.integer(0)});
  }
  return ids;
}

std::string full_name(const VolumeFacts& volume) {
  return fmt::format("{}/{}", volume.project.value_or(volume.group), volume.name);
}

}  // namespace tenure::platform
