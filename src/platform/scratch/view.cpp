#include "platform/scratch/view.hpp"

#include "platform/scratch/stock.hpp"
#include "scratch/allotment.hpp"

namespace tenure::platform {
namespace {

using enum scratch::Phase;

Result<std::string> why_waiting(const Transaction& transaction, const ScratchRecord& record) {
  const Stock stock = TRY(take_stock(transaction));
  if (!stock.survey.enabled)
    return "Its scratch waits for a server that is started with --scratch.";
  const Result<const ScratchPool*> found = stock.pool(record.wish.pool);
  if (!found || !(*found)->is_started || !(*found)->granularity) {
    return fmt::format("Its scratch waits for an admin to start pool {}.", record.wish.pool);
  }
  const ScratchPool& pool = **found;
  const std::int64_t wanted = scratch::disks_for(record.wish.capacity, pool.granularity);
  const std::int64_t ahead =
      TRY(transaction.db.query(
              "SELECT count(*) FROM scratch WHERE phase = 'waiting' AND pool = $1 AND id < $2",
              {pool.name, record.id}))
          .at(0)
          .integer(0);
  return fmt::format("Its scratch waits for disks: it needs {} of pool {}, which has {} free{}{}.",
                     wanted, pool.name,
                     scratch::most_for_one(pool.type, pool.disks({DiskState::free})),
                     pool.type == site::ScratchType::nfs ? " on one server" : "",
                     ahead == 0 ? "" : fmt::format(", and it is number {} in line", ahead + 1));
}

std::string so_far(const std::optional<scratch::StagingProgress>& progress) {
  if (!progress || !progress->all_bytes) return "";
  const double part =
      static_cast<double>(progress->bytes.value) / static_cast<double>(progress->all_bytes.value);
  return fmt::format(": {:.0f}%, {} of {} files", 100 * part, progress->files, progress->all_files);
}

std::string what_to_do(const ScratchRecord& record) {
  if (record.slurm_job) {
    return fmt::format("`scontrol show bbstat retry {0}`, or give it up with `scancel --hurry {1}`",
                       *record.slurm_job,
                       record.slurm_task.value_or(std::to_string(*record.slurm_job)));
  }
  return fmt::format("`tenure scratch retry {0}`, or give it up with `tenure scratch release {0}`",
                     record.id);
}

Result<std::string> status_of(const Transaction& transaction, const ScratchRecord& record) {
  if (record.life.phase == kept) {
    return fmt::format("{} All is kept. Mend that and run {}.", record.failure.value_or(""),
                       what_to_do(record));
  }
  if (record.failure) return *record.failure;
  switch (record.life.phase) {
    case waiting: return why_waiting(transaction, record);
    case checking:
    case creating: return "Its scratch is being built.";
    case staging_in: return fmt::format("Its input is being staged in{}.", so_far(record.stage_in));
    case ready: return "Its scratch is ready, and mounted nowhere.";
    case mounting: return "Its scratch is being mounted.";
    case mounted: return "Its scratch is mounted.";
    case unmounting: return "Its scratch is being unmounted.";
    case staging_out:
      return fmt::format("Its results are being staged out{}.", so_far(record.stage_out));
    case destroyed: return "Its scratch has been destroyed.";
    default: return "Its scratch is being destroyed.";
  }
}

}  // namespace

ScratchSummary summary_of(const ScratchRecord& record) {
  return {.id = record.id,
          .workload = record.workload,
          .slurm_job = record.slurm_job,
          .user = record.user.empty() ? record.owner.account : record.user,
          .phase = record.life.phase,
          .stage_in = record.stage_in,
          .stage_out = record.stage_out};
}

Result<JobScratch> shown(const Transaction& transaction, const ScratchRecord& record) {
  JobScratch view{summary_of(record)};
  view.name = record.layout.name;
  view.pool = record.wish.pool;
  view.type = record.layout.method.type;
  view.capacity = record.wish.capacity;
  for (const scratch::Disk& disk : record.layout.disks)
    view.disks.push_back({disk.server, disk.path});
  view.clients = record.clients;
  view.status = TRY(status_of(transaction, record));
  if (record.trouble)
    view.status += fmt::format(" It will try again, after this: {}.", *record.trouble);
  view.trouble = record.trouble;
  view.failure = record.failure;
  view.notes = record.notes;
  view.asked_at = record.asked_at;
  view.ended_at = record.ended_at;
  return view;
}

}  // namespace tenure::platform
