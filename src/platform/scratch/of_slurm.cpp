#include "platform/scratch/of_slurm.hpp"

#include "base/file.hpp"
#include "platform/identity/users.hpp"
#include "platform/scratch/directives.hpp"
#include "platform/scratch/steering.hpp"
#include "platform/scratch/stock.hpp"
#include "scratch/allotment.hpp"

namespace tenure::platform {
namespace {

using scratch::Goal;

constexpr std::size_t most_nodes = 10'000;

Result<std::optional<scratch::Wish>> wish_in(const Read& read, const std::string& script,
                                             SlurmCheck& check) {
  const StorageLines lines = TRY(read_storage_lines(script, ReadFor::slurm));
  for (const Note& note : lines.notes)
    check.notes.push_back(fmt::format("line {}: {}", note.line, note.text));
  if (!lines.wish) return std::nullopt;
  scratch::Wish wish = TRY(in_file(fmt::format("line {}", lines.line), granted(read, *lines.wish)));
  if (lines.wish->pool.empty()) check.default_pool = wish.pool;
  return wish;
}

// Slurm holds a job whose stage-in has failed, and counts its disks until it is cancelled.
Result<std::vector<ScratchRecord>> counted_in_vain(const Transaction& transaction) {
  return scratch_where(transaction, "counted_by_slurm = 1 AND phase = 'destroyed' ORDER BY id");
}

}  // namespace

Result<SlurmCheck> check_slurm_script(const Read& read, const SlurmScript& asked) {
  SlurmCheck check;
  TRY(wish_in(read, asked.script, check));
  return check;
}

Result<SlurmPools> slurm_pools(const Read& read) {
  const std::vector<ScratchRecord> in_vain = TRY(counted_in_vain(read));
  SlurmPools all;
  for (const ScratchPool& pool : TRY(take_stock(read)).pools) {
    if (!pool.granularity) continue;
    SlurmPool one{pool.name, std::ssize(pool.disks({DiskState::free, DiskState::held})),
                  pool.is_started ? std::ssize(pool.disks({DiskState::free})) : 0,
                  pool.granularity.value};
    // Or those disks would stand idle.
    for (const ScratchRecord& record : in_vain) {
      if (record.wish.pool != pool.name) continue;
      one.quantity += scratch::disks_for(record.wish.capacity, pool.granularity);
    }
    all.pools.push_back(std::move(one));
  }
  return all;
}

Result<ScratchRecord> set_up_slurm_job(const Write& write, std::int64_t job,
                                       const SlurmSetup& setup) {
  SlurmCheck unused;
  const std::optional<scratch::Wish> wish = TRY(wish_in(write, setup.script, unused));
  if (!wish) return fail(Fault::invalid, "the script has no line `#DW jobdw`");
  if (setup.account.empty()) return fail(Fault::invalid, "name the job's Unix account");
  if (Result<ScratchRecord> old = scratch_of_slurm_job(write, job)) {
    if (old->life.goal == Goal::prepare && !old->life.used && old->wish == *wish &&
        old->owner.account == setup.account) {
      return old;
    }
    // The job has been requeued, or Slurm has begun its numbers again.
    old->life.aim_at(Goal::finish);
    old->counted_by_slurm = false;
    TRY(change_scratch(write, *old));
  } else if (old.error().fault != Fault::not_found) {
    return old;
  }
  ScratchRecord record =
      TRY(add_scratch(write, {.slurm_job = job,
                              .slurm_task = setup.task,
                              .user = TRY(user_linked_to(write, setup.account)),
                              .owner = {.account = setup.account, .gid = setup.gid},
                              .wish = *wish,
                              .counted_by_slurm = true}));
  TRY(change_scratch(write, record));
  return record;
}

Result<ScratchRecord> aim_slurm_job(const Write& write, std::int64_t job, const SlurmGoal& wanted) {
  ScratchRecord record = TRY(scratch_of_slurm_job(write, job));
  if (wanted.goal == Goal::run) {
    if (wanted.nodes.empty() || wanted.nodes.size() > most_nodes) {
      return fail(Fault::invalid, "nodes: name 1 to {} for the job to run on", most_nodes);
    }
    for (const std::string& node : wanted.nodes) TRY(site::check_host(node));
    if (record.life.phase <= scratch::Phase::ready) record.clients = wanted.nodes;
    if (record.clients != wanted.nodes)
      return fail(Fault::conflict, "it is mounted on other nodes");
  }
  record.life.aim_at(wanted.goal);
  if (wanted.last.value_or(false)) record.counted_by_slurm = false;
  TRY(change_scratch(write, record));
  return record;
}

Result<ScratchRecord> scratch_of_slurm_job(const Transaction& transaction, std::int64_t job) {
  std::vector<ScratchRecord> found =
      TRY(scratch_where(transaction, "slurm_job = $1 ORDER BY id DESC LIMIT 1", {job}));
  if (found.empty()) return fail(Fault::not_found, "Slurm's job {} has no scratch", job);
  return std::move(found.front());
}

Result<std::vector<JobScratch>> slurm_jobs(const Read& read) {
  std::vector<JobScratch> jobs;
  for (const ScratchRecord& record :
       TRY(scratch_where(read,
                         "slurm_job IS NOT NULL AND (counted_by_slurm = 1 OR phase <> 'destroyed') "
                         "ORDER BY id"))) {
    jobs.push_back(TRY(shown(read, record)));
  }
  return jobs;
}

}  // namespace tenure::platform
