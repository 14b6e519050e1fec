#pragma once

// A job's file system, in the store.

#include "platform/records.hpp"
#include "scratch/order.hpp"

namespace tenure::platform {

struct ScratchRecord {
  std::int64_t id = 0;
  std::optional<WorkloadId> workload;
  std::optional<std::int64_t> slurm_job;
  std::optional<std::string> slurm_task;
  std::string user;  // empty if none is linked to a Slurm job's account
  scratch::Owner owner;
  scratch::Wish wish;  // with its pool

  scratch::Life life;
  scratch::Layout layout;  // only its name, until it has disks
  std::vector<std::string> clients;
  int earlier_attempts = 0;  // of its workload, before this was made for it
  bool counted_by_slurm = false;

  std::optional<scratch::StagingProgress> stage_in;
  std::optional<scratch::StagingProgress> stage_out;
  std::optional<std::string> trouble;  // why its step is being tried again
  std::optional<std::string> failure;  // why it could not be had, or be staged out
  std::vector<std::string> notes;
  Time asked_at{};
  std::optional<Time> ended_at;

  [[nodiscard]] std::string job_folder() const;
};
BOOST_DESCRIBE_STRUCT(ScratchRecord, (),
                      (id, workload, slurm_job, slurm_task, user, owner, wish, life, layout,
                       clients, earlier_attempts, counted_by_slurm, stage_in, stage_out, trouble,
                       failure, notes, asked_at, ended_at))

// The name under which a Slurm job's nodes mount it.
inline std::string folder_of_slurm_job(std::int64_t job) { return fmt::format("slurm-{}", job); }

// Gives it an id and a name that no other has had.
Result<ScratchRecord> add_scratch(const Transaction& transaction, ScratchRecord record);
Result<> save_scratch(const Transaction& transaction, ScratchRecord& record);

Result<ScratchRecord> find_scratch(const Transaction& transaction, std::int64_t id);
// `condition` is SQL, and may end with an order and a limit.
Result<std::vector<ScratchRecord>> scratch_where(const Transaction& transaction,
                                                 std::string_view condition,
                                                 const store::Values& values = {});
// Those that have disks, oldest first.
Result<std::vector<ScratchRecord>> built_scratch(const Transaction& transaction);

}  // namespace tenure::platform
