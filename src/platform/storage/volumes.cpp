#include "platform/storage/volumes.hpp"

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "platform/audit/audit.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/identity/counters.hpp"
#include "platform/site/entries.hpp"
#include "platform/tenancy/members.hpp"
#include "site/storage.hpp"

namespace tenure::platform {
namespace {

constexpr Bytes smallest_volume{1 << 20};
constexpr std::size_t most_in_project = 100;
constexpr std::size_t most_of_group = 10'000;

// A condition on `volumes v`, which takes the caller's name from $1.
Result<std::string> visible(const Read& read) {
  const auto reach = [&](const TargetColumns& columns) {
    return within_reach(read, read.caller, read_volumes, columns, "$1");
  };
  return fmt::format("({} OR v.id IN (SELECT b.volume_id FROM volume_bindings b WHERE {}))",
                     TRY(reach({.group = "v.group_name"})), TRY(reach({.project = "b.project"})));
}

Result<> check_size(const Transaction& transaction, const VolumeFacts& volume, Bytes size) {
  if (size < smallest_volume) {
    return fail(Fault::invalid, "size: {} bytes is under the least of {}; give a unit, as in 10Gi",
                size.value, to_text(smallest_volume));
  }
  const Bytes had = volume.size.value_or(volume.used);
  if (size <= had) return {};
  const GroupStorage storage = TRY(storage_of_group(transaction, volume.group));
  const Bytes others = storage.allocated - had;
  const Bytes quota = storage.quota.value_or(largest_quantity.memory);
  if (others + size <= quota) return {};
  return fail(Fault::refused,
              "group {} has a storage quota of {}, and its other volumes take {}, so this one can "
              "have {} at most, not {}. Ask for more with `tenure request storage`",
              volume.group, to_text(quota), to_text(others),
              to_text(std::max(quota - others, Bytes{})), to_text(size));
}

Result<> add_binding(const Transaction& transaction, const VolumeFacts& volume,
                     const std::string& project, Level by_default) {
  const std::vector<VolumeRecord> there = TRY(volumes_in(transaction, project));
  if (std::ranges::count(there, volume.name, &VolumeRecord::name) != 0) {
    return fail(Fault::conflict, "project {} already has a volume {}", project, volume.name);
  }
  if (there.size() >= most_in_project) {
    return fail(Fault::refused, "project {} has {} volumes, which is the limit", project,
                most_in_project);
  }
  return transaction.db.execute(
      "INSERT INTO volume_bindings (volume_id, project, level) VALUES ($1, $2, $3)",
      {volume.id, project, stored(by_default)});
}

Result<> check_free(const Transaction& transaction, const VolumeFacts& volume) {
  TRY(site::check_name(volume.name));
  const store::Rows names =
      TRY(transaction.db.query("SELECT name FROM volumes WHERE group_name = $1 AND project = $2",
                               {volume.group, volume.project.value_or("")}));
  if (names.size() >= most_of_group) {
    return fail(Fault::refused, "group {} has {} volumes, which is the limit", volume.group,
                most_of_group);
  }
  if (volume.name == archive_name) {
    return fail(Fault::conflict, "the name '{}' is kept for each group's archive", archive_name);
  }
  if (std::ranges::none_of(names, [&](auto& row) { return row.text(0) == volume.name; })) return {};
  return fail(Fault::conflict, "there is already a volume {}", full_name(volume));
}

Result<bool> may_bind(const Transaction& transaction, const VolumeFacts& volume,
                      const std::string& project) {
  if (TRY(group_of(transaction, project)) == volume.group) return true;
  return !volume.archive &&
         TRY(find_member(transaction, {Membership::project_group, project, volume.group}));
}

Result<> remove_binding(const Transaction& transaction, const Actor& actor,
                        const VolumeFacts& volume, const std::string& project) {
  for (const char* table : {"volume_bindings", "volume_access"}) {
    TRY(transaction.db.execute(
        fmt::format("DELETE FROM {} WHERE volume_id = $1 AND project = $2", table),
        {volume.id, project}));
  }
  return audit(transaction, actor, {"volume_binding", full_name(volume) + "/" + project, "{}"});
}

std::string audited(const VolumeFacts& volume) { return to_json_text(volume); }

}  // namespace

void aim(const NewVolume& volume, Target& target) {
  target.project = volume.project.value_or("");
  target.group = volume.group.value_or("");
}

Result<VolumeRecord> visible_volume(const Read& read, std::int64_t id) {
  std::vector<VolumeRecord> found =
      TRY(volumes_where(read, TRY(visible(read)) + " AND v.id = $2", {read.caller.name, id}));
  if (!found.empty()) return std::move(found.front());
  TRY(find_volume(read, id));
  return fail(Fault::forbidden, "{} does not hold the permission {} for volume {}",
              read.caller.name, read_volumes.name, id);
}

Result<VolumeRecord> managed_volume(const Read& read, std::int64_t id) {
  VolumeRecord volume = TRY(visible_volume(read, id));
  TRY(authorize(read, read.caller, manage_volumes, owner_of(volume)));
  return volume;
}

Result<Volume> shown_volume(const Read& read, const VolumeRecord& record,
                            const std::optional<std::string>& project) {
  Volume volume{record, is_full(record)};
  volume.path = mount_path(record.name);
  volume.projects = TRY(projects_of(read, record.id));
  volume.access = project ? TRY(access_in(read, read.caller, record, *project)).access
                          : TRY(best_access(read, read.caller, record));
  volume.manageable = TRY(holds(read, read.caller, manage_volumes, owner_of(record)));
  return volume;
}

Result<std::vector<Volume>> list_volumes(const Read& read, const VolumeFilter& filter) {
  const std::string where =
      TRY(visible(read)) +
      " AND v.id > $2 AND $4 IN ('', v.name) AND $5 IN ('', v.group_name) AND ($6 = '' OR v.id IN "
      "(SELECT volume_id FROM volume_bindings WHERE project = $6)) ORDER BY v.id LIMIT $3";
  const store::Values values{read.caller.name,          filter.after.value_or(0),
                             TRY(filter.size()),        filter.name.value_or(""),
                             filter.group.value_or(""), filter.project.value_or("")};
  std::vector<Volume> volumes;
  for (const VolumeRecord& record : TRY(volumes_where(read, where, values))) {
    volumes.push_back(TRY(shown_volume(read, record, filter.project)));
  }
  return volumes;
}

Result<GroupStorage> storage_of_group(const Transaction& transaction, const std::string& group) {
  const Entry entry = TRY(find_entry(transaction, lists::groups, group));
  GroupStorage storage{TRY(decode_record<site::Group>(entry.record)).storage};
  for (const VolumeRecord& volume : TRY(volumes_where(transaction, "v.group_name = $1", {group}))) {
    storage.allocated += volume.size.value_or(volume.used);
    storage.used += volume.used;
  }
  return storage;
}

Result<VolumeRecord> create_volume(const Write& write, const NewVolume& wanted) {
  if (wanted.group.has_value() == wanted.project.has_value()) {
    return fail(Fault::invalid, "name either the group or the project that is to own the volume");
  }
  VolumeRecord volume{
      {.id = TRY(next_id(write, "volumes")),
       .name = wanted.name,
       .group = wanted.group ? *wanted.group : TRY(group_of(write, *wanted.project)),
       .project = wanted.project,
       .lane = wanted.lane.value_or(std::string(site::storage_lanes.front())),
       .members = wanted.members.value_or(Level::write),
       .created_at = write.now}};
  if (volume.lane == site::one_node_lane && !volume.project && TRY(is_on_cluster(write))) {
    return fail(Fault::refused, "a {} volume is on one node's disk, and so belongs to one project",
                volume.lane);
  }
  TRY(check_free(write, volume));
  TRY(check_size(write, volume, wanted.size));
  volume.size = wanted.size;
  TRY(save_volume(write, volume));
  TRY(audit(write, {"volume", full_name(volume), {}, audited(volume)}));
  if (volume.project) TRY(add_binding(write, volume, *volume.project, volume.members));
  for (const std::string& project : wanted.projects) TRY(bind_volume(write, volume, project));
  return expect_change(write, volume.id, std::chrono::minutes(1));
}

Result<> resize_volume(const Write& write, VolumeRecord volume, Bytes size) {
  TRY(check_size(write, volume, size));
  if (size < volume.used && size < volume.size.value_or(volume.used)) {
    return fail(Fault::refused, "volume {} holds {} bytes, so it cannot shrink to {}",
                full_name(volume), volume.used.value, to_text(size));
  }
  const std::string before = audited(volume);
  volume.size = size;
  if (volume.disk) volume.disk->size = size;
  TRY(save_volume(write, volume));
  return audit(write, {"volume", full_name(volume), before, audited(volume)});
}

Result<> delete_volume(const Write& write, const VolumeRecord& volume) {
  if (volume.archive && TRY(entry_named(write, lists::groups, volume.group))) {
    return fail(Fault::conflict, "a group's archive cannot be deleted; delete the files in it");
  }
  if (const auto users = TRY(users_of(write, volume.id)); !users.empty()) {
    return fail(Fault::conflict, "volume {} cannot be deleted: it is used by workload {}{}",
                full_name(volume), users.front().value,
                users.size() > 1 ? fmt::format(" and {} more", users.size() - 1) : "");
  }
  TRY(discard_volume(write, volume));
  return audit(write, {"volume", full_name(volume), audited(volume)});
}

Result<> bind_volume(const Write& write, const VolumeFacts& volume, const std::string& project) {
  if (volume.project) {
    return fail(Fault::refused, "volume {} is a project's, and only a group's can be bound",
                full_name(volume));
  }
  if (!TRY(may_bind(write, volume, project))) {
    return fail(Fault::refused, "project {} is not one of group {}'s", project, volume.group);
  }
  if (std::ranges::count(TRY(projects_of(write, volume.id)), project) != 0) return {};
  TRY(add_binding(write, volume, project, Level::none));
  return audit(write, {"volume_binding", full_name(volume) + "/" + project, {}, "{}"});
}

Result<> unbind_volume(const Write& write, const VolumeFacts& volume, const std::string& project) {
  if (volume.project || std::ranges::count(TRY(projects_of(write, volume.id)), project) == 0) {
    return fail(Fault::not_found, "volume {} is not a group's that is bound into project {}",
                full_name(volume), in_quotes(project));
  }
  return remove_binding(write, actor_of(write), volume, project);
}

Result<> unbind_from_others_projects(const Transaction& transaction, const Actor& actor) {
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT v.id, p.name FROM volume_bindings b JOIN volumes v ON v.id = b.volume_id "
           "JOIN projects p ON p.name = b.project WHERE p.group_name <> v.group_name "
           "AND v.project = '' ORDER BY v.id, p.name",
           {}))) {
    const VolumeRecord volume = TRY(find_volume(transaction, row.integer(0)));
    if (TRY(may_bind(transaction, volume, row.text(1)))) continue;
    TRY(remove_binding(transaction, actor, volume, row.text(1)));
  }
  return {};
}

}  // namespace tenure::platform
