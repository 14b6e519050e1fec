#include "platform/scratch/of_workloads.hpp"

#include "base/text.hpp"
#include "platform/identity/users.hpp"
#include "platform/scratch/stock.hpp"
#include "platform/slurm/start.hpp"
#include "platform/storage/archive.hpp"
#include "platform/storage/mounts.hpp"
#include "platform/storage/table.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

constexpr Duration first_measurement{30};

// Empty for a path of the host's.
Result<std::optional<MountedVolume>> volume_of(const Transaction& transaction,
                                               const std::string& user, const std::string& project,
                                               const std::string& path, bool to_write) {
  const std::vector<std::string_view> parts = split(path, '/');
  if (parts.empty() || parts[0] != "volumes") {
    if (!TRY(unix_account_of(transaction, user)).empty()) return std::nullopt;
    return fail(Fault::refused,
                "{} has no linked Unix account, and so can stage only from and to /volumes/NAME, "
                "and not {}",
                user, in_quotes(path));
  }
  const std::string_view name = parts.size() > 1 ? parts[1] : "";
  for (const MountedVolume& volume : TRY(mountable(transaction, user, project))) {
    if (volume.name != name) continue;
    if (!to_write) return volume;
    if (volume.access == Level::write && !is_full(TRY(find_volume(transaction, volume.id)))) {
      return volume;
    }
  }
  return fail(Fault::refused, "{} cannot {} a volume {} in project {}", user,
              to_write ? "write to" : "read", in_quotes(name), project);
}

// The patterns that Slurm fills in, in #DW lines.
Result<> fill_in(const Transaction& transaction, const Job& job, ScratchRecord& record,
                 WorkloadId id) {
  const std::string number = std::to_string(id.value);
  const std::map<char, std::string> values{
      {'A', job.array ? std::to_string(job.array->id.value) : number},
      {'a', std::to_string(job.array ? job.array->index : 0)},
      {'j', number},
      {'u', record.owner.account.empty() ? record.user : record.owner.account},
      {'x', TRY(name_of(transaction, id))}};
  for (auto* transfers : {&record.wish.stage_in, &record.wish.stage_out}) {
    for (scratch::Transfer& transfer : *transfers) {
      transfer.outside = expand_pattern(transfer.outside, values);
      transfer.inside = expand_pattern(transfer.inside, values);
    }
  }
  return {};
}

}  // namespace

Result<scratch::Wish> check_wish(const Read& read, const std::string& project, scratch::Wish wish) {
  wish = TRY(granted(read, std::move(wish)));
  for (const bool to_write : {false, true}) {
    for (const scratch::Transfer& transfer : to_write ? wish.stage_out : wish.stage_in) {
      TRY(volume_of(read, read.caller.name, project, transfer.outside, to_write));
    }
  }
  return wish;
}

Result<Prospect> provide_scratch(const Transaction& transaction, WorkloadId id) {
  Job job = TRY(job_of(transaction, id));
  if (!job.wish) return Prospect{};
  if (job.scratch) {
    const ScratchRecord record = TRY(find_scratch(transaction, *job.scratch));
    if (record.failure) return Prospect{Prospect::Is::impossible, *record.failure};
    if (record.life.phase == scratch::Phase::mounted) return Prospect{};
    return Prospect{Prospect::Is::awaited};
  }
  const scheduler::Workload workload = TRY(record_of(transaction, id));
  const backends::Identity identity = TRY(identity_of(transaction, id));
  ScratchRecord record{.workload = id,
                       .user = workload.request.user,
                       .owner = {identity.account, identity.group_number},
                       .wish = *job.wish,
                       .clients = {scratch::this_host},
                       .earlier_attempts = workload.progress.attempt};
  record.life.aim_at(scratch::Goal::run);
  TRY(fill_in(transaction, job, record, id));
  job.scratch = TRY(add_scratch(transaction, std::move(record))).id;
  TRY(save_job(transaction, id, job));
  return Prospect{Prospect::Is::awaited};
}

Result<> add_scratch_to(const Transaction& transaction, WorkloadId id, backends::Launch& launch) {
  const std::optional<std::int64_t> own = TRY(job_of(transaction, id)).scratch;
  if (!own) return {};
  launch.scratch = scratch::client_folder(TRY(find_scratch(transaction, *own)).job_folder());
  launch.environment[scratch::path_variable] = backends::scratch_inside;
  return {};
}

Result<> finish_scratch(const Transaction& transaction, const scheduler::Workload& workload) {
  for (ScratchRecord& record : TRY(scratch_where(
           transaction, "workload_id = $1 AND phase <> 'destroyed'", {workload.id.value}))) {
    const bool has_run = workload.progress.attempt > record.earlier_attempts;
    record.life.aim_at(has_run ? scratch::Goal::finish : scratch::Goal::discard);
    TRY(save_scratch(transaction, record));
  }
  return {};
}

Result<std::set<WorkloadId>> awaiting_stage_out(const Transaction& transaction) {
  std::set<WorkloadId> ids;
  for (const ScratchRecord& record : TRY(built_scratch(transaction))) {
    if (record.workload && record.life.is_ending() && record.life.may_hold_results()) {
      ids.insert(*record.workload);
    }
  }
  return ids;
}

Result<std::set<WorkloadId>> without_results(const Transaction& transaction, WorkloadId first,
                                             WorkloadId last) {
  std::set<WorkloadId> ids;
  for (const ScratchRecord& record : TRY(scratch_where(
           transaction, "workload_id BETWEEN $1 AND $2 ORDER BY id", {first.value, last.value}))) {
    const WorkloadId id = record.workload.value_or(first);
    ids.erase(id);
    if (record.failure) ids.insert(id);
  }
  return ids;
}

Result<std::vector<scratch::Volume>> volumes_for(const Transaction& transaction, WorkloadId id,
                                                 std::span<const scratch::Transfer> transfers,
                                                 bool to_write) {
  const scheduler::Request request = TRY(record_of(transaction, id)).request;
  std::vector<scratch::Volume> volumes;
  for (const scratch::Transfer& transfer : transfers) {
    const auto named =
        TRY(volume_of(transaction, request.user, request.project, transfer.outside, to_write));
    if (!named) continue;
    const VolumeRecord volume = TRY(expect_change(transaction, named->id, first_measurement));
    volumes.push_back({volume.disk.value_or(backends::Disk{}), mount_path(named->name)});
  }
  return volumes;
}

}  // namespace tenure::platform
