#include "platform/storage/mounts.hpp"

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "platform/cluster/admissions.hpp"
#include "platform/cluster/images.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/secrets/secrets.hpp"
#include "platform/site/entries.hpp"
#include "platform/storage/access.hpp"
#include "platform/storage/host_access.hpp"
#include "platform/storage/settings.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

using Mounts = std::vector<MountedVolume>;

constexpr Duration first_measurement{30};
constexpr std::size_t most_named = 100;

// What the user's work in the project can mount. Its group's archive needs no binding.
Result<Mounts> on_offer(const Transaction& transaction, const std::string& user,
                        const std::string& project, const std::string& group, bool with_archive) {
  std::vector<VolumeRecord> volumes = TRY(volumes_in(transaction, project));
  std::erase_if(volumes, [](const VolumeRecord& volume) { return volume.archive; });
  if (with_archive) {
    if (auto archive = TRY(archive_of(transaction, group))) volumes.push_back(*std::move(archive));
  }
  Mounts mounts;
  if (volumes.empty()) return mounts;
  const Caller caller = TRY(as_caller(transaction, user));
  for (const VolumeRecord& volume : volumes) {
    const Level level = TRY(access_in(transaction, caller, volume, project)).access;
    if (level != Level::none) mounts.push_back({volume.id, volume.name, {}, level});
  }
  return mounts;
}

// On one machine, there are none.
Result<std::vector<VolumeRecord>> on_one_node(const Transaction& transaction,
                                              const std::string& project) {
  if (!TRY(is_on_cluster(transaction))) return std::vector<VolumeRecord>{};
  std::vector<VolumeRecord> volumes = TRY(volumes_in(transaction, project));
  std::erase_if(volumes,
                [](const VolumeRecord& one) { return !one.disk || one.disk->project.empty(); });
  return volumes;
}

// With those that have grown far past their sizes for reading only.
Result<Mounts> allowed_now(const Transaction& transaction, const std::string& user,
                           const std::string& project, const std::string& group) {
  Mounts mounts = TRY(on_offer(transaction, user, project, group, true));
  for (MountedVolume& mount : mounts) {
    if (is_overrun(TRY(find_volume(transaction, mount.id)))) mount.access = Level::read;
  }
  return mounts;
}

// Those that are on offer, of the ones that were asked for.
Result<Mounts> chosen(const Transaction& transaction, const scheduler::Request& request,
                      const Surroundings& asked) {
  Mounts mounts = TRY(on_offer(transaction, request.user, request.project, request.group,
                               asked.volumes.has_value()));
  if (!asked.volumes) {
    // It would tie all of the project's work to one node.
    for (const VolumeRecord& volume : TRY(on_one_node(transaction, request.project))) {
      std::erase_if(mounts, [&](const MountedVolume& mount) { return mount.id == volume.id; });
    }
    return mounts;
  }
  std::erase_if(mounts, [&](MountedVolume& mount) {
    const auto choice = std::ranges::find(*asked.volumes, mount.name, &VolumeChoice::name);
    if (choice != asked.volumes->end() && choice->read_only == true) mount.access = Level::read;
    return choice == asked.volumes->end();
  });
  return mounts;
}

Result<> check_volumes(const scheduler::Request& request, const Surroundings& asked,
                       const Mounts& mounts) {
  for (const VolumeChoice& choice : asked.volumes.value_or(std::vector<VolumeChoice>{})) {
    if (std::ranges::count(*asked.volumes, choice.name, &VolumeChoice::name) > 1) {
      return fail(Fault::invalid, "the volume {} is named twice", in_quotes(choice.name));
    }
    if (std::ranges::count(mounts, choice.name, &MountedVolume::name) != 0) continue;
    return fail(Fault::refused,
                "{0} has no access to a volume {1} in project {2}; see `tenure volume list "
                "--project {2}`",
                request.user, in_quotes(choice.name), request.project);
  }
  return {};
}

Result<> add_secrets(const Transaction& transaction, const scheduler::Request& request,
                     const Surroundings& asked, backends::Launch& launch) {
  const auto value_of = [&](const std::string& name) -> Result<std::string> {
    return secret_for(transaction, TRY(as_caller(transaction, request.user)), request.project,
                      request.group, name);
  };
  for (const std::string& name : asked.secrets) launch.environment[name] = TRY(value_of(name));
  for (const std::string& name : asked.secret_files) {
    launch.secret_files[name] = TRY(value_of(name));
  }
  if (asked.pull_secret) {
    launch.registry_login = TRY(registry_login(transaction, request.user, request.project,
                                               request.group, *asked.pull_secret));
  }
  return {};
}

// The site's registries may have changed while it waited.
Result<> add_image(const Transaction& transaction, const Surroundings& asked,
                   backends::Launch& launch) {
  launch.image = TRY(image_for(transaction, asked)).value_or("");
  return {};
}

Result<> save_mounts(const Transaction& transaction, WorkloadId id, const Mounts& mounts) {
  for (const MountedVolume& mount : mounts) {
    TRY(transaction.db.execute(
        "INSERT INTO mounts (workload_id, volume_id, name, level) VALUES ($1, $2, $3, $4) "
        "ON CONFLICT (workload_id, volume_id) DO UPDATE SET level = excluded.level",
        {id.value, mount.id, mount.name, stored(mount.access)}));
  }
  return {};
}

// The scheduler fills in a request's group only once it has it, and refuses an unknown project.
Result<scheduler::Request> with_group(const Transaction& transaction, scheduler::Request request) {
  const store::Rows rows = TRY(
      transaction.db.query("SELECT group_name FROM projects WHERE name = $1", {request.project}));
  if (!rows.empty()) request.group = rows[0].text(0);
  return request;
}

// Those of its volumes that it names.
Result<Mounts> checked(const Transaction& transaction, const scheduler::Request& submitted,
                       const Surroundings& asked) {
  if (asked.secrets.size() + asked.secret_files.size() > most_named ||
      (asked.volumes && asked.volumes->size() > most_named)) {
    return fail(Fault::invalid, "work can name {} volumes and as many secrets at most", most_named);
  }
  const scheduler::Request request = TRY(with_group(transaction, submitted));
  backends::Launch unused;
  TRY(add_secrets(transaction, request, asked, unused));
  if (!asked.volumes) return Mounts{};
  Mounts mounts = TRY(chosen(transaction, request, asked));
  TRY(check_volumes(request, asked, mounts));
  return mounts;
}

// With those that it has lost.
Result<Mounts> stored_mounts(const Transaction& transaction, WorkloadId id) {
  Mounts mounts;
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT volume_id, name, level FROM mounts WHERE workload_id = $1 ORDER BY volume_id",
           {id.value}))) {
    mounts.push_back(
        {row.integer(0), row.text(1), mount_path(row.text(1)), level_from(row.integer(2))});
  }
  return mounts;
}

Result<> add_volumes(const Transaction& transaction, const scheduler::Workload& workload,
                     const Surroundings& asked, backends::Launch& launch) {
  TRY(check_volumes(workload.request, asked, TRY(mounts_of(transaction, workload.id))));
  for (const MountedVolume& mount : TRY(stored_mounts(transaction, workload.id))) {
    if (mount.access == Level::none) {
      launch.notes.push_back(fmt::format("{} is no longer open to this work.", mount.path));
      continue;
    }
    const VolumeRecord volume = TRY(find_volume(transaction, mount.id));
    // A deployment's pod has been made already, and cannot be given less than it asked for.
    const auto wants_to_write = [&](const VolumeChoice& one) {
      return one.name == mount.name && one.read_only != true;
    };
    if (is_deployed(workload.request.kind) && mount.access != Level::write && asked.volumes &&
        std::ranges::any_of(*asked.volumes, wants_to_write)) {
      return fail(Fault::refused, "it can no longer write to {}", mount.path);
    }
    launch.mounts.push_back(
        {volume.disk.value_or(backends::Disk{}), mount.path, mount.access == Level::write});
    if (mount.access == Level::write || !is_full(volume)) continue;
    launch.notes.push_back(
        fmt::format("{} is read-only: it holds {} bytes, and its size is {}. Delete files with "
                    "`tenure file rm`, or have it resized.",
                    mount.path, volume.used.value, to_text(volume.size.value_or(Bytes{}))));
  }
  return {};
}

}  // namespace

Result<> check_storage(const Transaction& transaction, const scheduler::Request& request,
                       const Surroundings& asked) {
  TRY(checked(transaction, request, asked));
  return {};
}

Result<> reserve_storage(const Transaction& transaction, WorkloadId id,
                         const scheduler::Request& request, const Surroundings& asked) {
  const Mounts named = TRY(checked(transaction, request, asked));
  TRY(transaction.db.execute("DELETE FROM mounts WHERE workload_id = $1", {id.value}));
  return save_mounts(transaction, id, named);
}

Result<> choose_mounts(const Transaction& transaction, const scheduler::Workload& workload) {
  const WorkloadId id = workload.id;
  Mounts mounts = TRY(chosen(transaction, workload.request,
                             surroundings_of(transaction, id).value_or(Surroundings{})));
  for (MountedVolume& mount : mounts) {
    if (is_full(TRY(expect_change(transaction, mount.id, first_measurement)))) {
      mount.access = Level::read;
    }
  }
  TRY(note_host_access(transaction, workload));
  TRY(transaction.db.execute("UPDATE mounts SET level = 0 WHERE workload_id = $1", {id.value}));
  return save_mounts(transaction, id, mounts);
}

backends::Launch refused_launch(const Error& why) {
  return {.refusal = fmt::format("It cannot start: {}.", why.message)};
}

Result<> equip(const Transaction& transaction, const scheduler::Workload& workload,
               const Surroundings& asked, backends::Launch& launch) {
  if (!launch.identity.account.empty()) {
    launch.host_folders = TRY(storage_settings(transaction)).host_folders;
  }
  Result<> given = add_volumes(transaction, workload, asked, launch);
  if (given) given = add_secrets(transaction, workload.request, asked, launch);
  if (given && !is_deployed(workload.request.kind)) given = add_image(transaction, asked, launch);
  if (given || given.error().fault >= Fault::unavailable) return given;
  launch.refusal = refused_launch(given.error()).refusal;
  return {};
}

Result<Mounts> mountable(const Transaction& transaction, const std::string& user,
                         const std::string& project) {
  Mounts mounts = TRY(allowed_now(transaction, user, project, TRY(group_of(transaction, project))));
  const std::vector<VolumeRecord> bound = TRY(volumes_in(transaction, project));
  std::erase_if(mounts, [&](const MountedVolume& mount) {
    return std::ranges::count(bound, mount.id, &VolumeRecord::id) == 0;
  });
  return mounts;
}

Result<std::vector<backends::Disk>> one_node_disks(const Transaction& transaction,
                                                   const std::string& project,
                                                   const Surroundings& asked) {
  std::vector<backends::Disk> disks;
  if (!asked.volumes) return disks;
  for (const VolumeRecord& volume : TRY(on_one_node(transaction, project))) {
    if (std::ranges::count(*asked.volumes, volume.name, &VolumeChoice::name) == 0) continue;
    disks.push_back(volume.disk.value_or(backends::Disk{}));
  }
  return disks;
}

Result<Mounts> mounts_of(const Transaction& transaction, WorkloadId id) {
  Mounts mounts = TRY(stored_mounts(transaction, id));
  std::erase_if(mounts, [](const MountedVolume& mount) { return mount.access == Level::none; });
  return mounts;
}

Result<std::set<WorkloadId>> overreaching(const Transaction& transaction) {
  std::set<WorkloadId> ids = TRY(with_withdrawn_host_access(transaction));
  std::map<std::pair<std::string, std::string>, Mounts> offers;  // by user and project
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT w.id, w.user_name, w.project, w.group_name, m.volume_id, m.level "
           "FROM workloads w CROSS JOIN mounts m WHERE w.ended_at IS NULL AND m.workload_id = w.id "
           "AND w.state IN ('starting', 'running') AND m.level > 0 ORDER BY w.id",
           {}))) {
    auto [entry, is_new] = offers.try_emplace({row.text(1), row.text(2)});
    Mounts& offer = entry->second;
    if (is_new) offer = TRY(allowed_now(transaction, row.text(1), row.text(2), row.text(3)));
    const auto allowed = std::ranges::find(offer, row.integer(4), &MountedVolume::id);
    if (allowed != offer.end() && allowed->access >= level_from(row.integer(5))) continue;
    ids.insert(WorkloadId{row.integer(0)});
  }
  return ids;
}

}  // namespace tenure::platform
