#pragma once

// Scratch for Slurm's jobs: what its burst buffer hooks ask. Each call can be repeated.

#include "platform/context.hpp"
#include "platform/scratch/record.hpp"
#include "platform/scratch/view.hpp"

namespace tenure::platform {

struct SlurmScript {
  std::string script;
};
BOOST_DESCRIBE_STRUCT(SlurmScript, (), (script))

struct SlurmCheck {
  std::optional<std::string> default_pool;  // if the script asks for scratch, and names no pool
  std::vector<std::string> notes;           // on lines that are ignored
};
BOOST_DESCRIBE_STRUCT(SlurmCheck, (), (default_pool, notes))

Result<SlurmCheck> check_slurm_script(const Read& read, const SlurmScript& asked);

// As the hook `slurm_bb_pools` gives them. The counts are of disks.
struct SlurmPool {
  std::string id;
  std::int64_t quantity = 0;
  std::int64_t free = 0;
  std::int64_t granularity = 0;
};
BOOST_DESCRIBE_STRUCT(SlurmPool, (), (id, quantity, free, granularity))

struct SlurmPools {
  std::vector<SlurmPool> pools;
};
BOOST_DESCRIBE_STRUCT(SlurmPools, (), (pools))

Result<SlurmPools> slurm_pools(const Read& read);

struct SlurmSetup : SlurmScript {
  std::string account;
  std::int64_t gid = 0;
  std::optional<std::string> task;  // as in `16_2`, if it is one of an array
};
BOOST_DESCRIBE_STRUCT(SlurmSetup, (SlurmScript), (account, gid, task))

Result<ScratchRecord> set_up_slurm_job(const Write& write, std::int64_t job,
                                       const SlurmSetup& setup);

struct SlurmGoal {
  scratch::Goal goal = scratch::Goal::prepare;
  std::vector<std::string> nodes;  // to run on
  std::optional<bool> last;        // Slurm is tearing the job down, and counts its disks no more
};
BOOST_DESCRIBE_STRUCT(SlurmGoal, (), (goal, nodes, last))

Result<ScratchRecord> aim_slurm_job(const Write& write, std::int64_t job, const SlurmGoal& wanted);

// Its newest, since a job that is requeued gets another.
Result<ScratchRecord> scratch_of_slurm_job(const Transaction& transaction, std::int64_t job);
// Those that are live, or that Slurm still counts.
Result<std::vector<JobScratch>> slurm_jobs(const Read& read);

}  // namespace tenure::platform
