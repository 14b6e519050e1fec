#pragma once

// Scratch for Tenure's own jobs. A job is held until its file system is mounted, so it has no GPU
// while it stages, and it keeps that file system until it ends.

#include <set>

#include "platform/batch/dependencies.hpp"
#include "platform/context.hpp"
#include "platform/scratch/record.hpp"
#include "scheduler/records.hpp"

namespace tenure::platform {

// The wish with its pool, unless it could never be met or names files beyond its user's reach.
Result<scratch::Wish> check_wish(const Read& read, const std::string& project, scratch::Wish wish);

// For a held job whose turn has come. It asks for the file system, if that has not been done.
Result<Prospect> provide_scratch(const Transaction& transaction, WorkloadId id);

// Gives a launch its job's file system.
Result<> add_scratch_to(const Transaction& transaction, WorkloadId id, backends::Launch& launch);

// For a workload that has ended.
Result<> finish_scratch(const Transaction& transaction, const scheduler::Workload& workload);

// The jobs that have ended, but whose results have not been staged out yet.
Result<std::set<WorkloadId>> awaiting_stage_out(const Transaction& transaction);

// Those in this range of ids whose latest scratch has failed, or was given up.
Result<std::set<WorkloadId>> without_results(const Transaction& transaction, WorkloadId first,
                                             WorkloadId last);

// The volumes that these transfers name, by the user's access as of now.
Result<std::vector<scratch::Volume>> volumes_for(const Transaction& transaction, WorkloadId id,
                                                 std::span<const scratch::Transfer> transfers,
                                                 bool to_write);

}  // namespace tenure::platform
