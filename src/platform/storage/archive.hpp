#pragma once

// An ended job's log and output folder are copied to its group's archive. Some time after a good
// copy, its private folder is cleared away. The store says what is left for `Storekeeper` to do.

#include "backends/files.hpp"
#include "platform/context.hpp"
#include "platform/storage/of_workload.hpp"
#include "scheduler/records.hpp"

namespace tenure::platform {

struct ArchiveRecord : Archiving {
  WorkloadId workload;
  int attempt = 0;  // after which it is made
};
BOOST_DESCRIBE_STRUCT(ArchiveRecord, (Archiving), (workload, attempt))

// For any workload that has just ended.
Result<> wind_up(const Transaction& transaction, const scheduler::Workload& workload);

// Has a private folder cleared away with no copy, as that of a deleted workspace is.
Result<> clear_later(const Transaction& transaction, WorkloadId id);

Result<std::optional<ArchiveRecord>> archiving_of(const Transaction& transaction, WorkloadId id);

// `Fault::conflict` unless the copy has failed.
Result<> retry_archiving(const Transaction& transaction, WorkloadId id);

// For a workload that is to run again, and so needs its private folder.
Result<> forget_archiving(const Transaction& transaction, WorkloadId id);

// The copy that has waited longest.
Result<std::optional<ArchiveRecord>> next_to_copy(const Transaction& transaction);
// Where it goes, and with whose rights.
Result<backends::Tree> destination_of(const Transaction& transaction, const ArchiveRecord& copy);
Result<> record_copy(const Transaction& transaction, ArchiveRecord copy, const Result<>& outcome);

// A job whose private folder has been kept for long enough.
Result<std::optional<WorkloadId>> next_to_clear(const Transaction& transaction);
// False if it has been run again meanwhile. After this, it cannot be until `end_clearing`.
Result<bool> begin_clearing(const Transaction& transaction, WorkloadId id);
Result<> end_clearing(const Transaction& transaction, WorkloadId id);

// A job's output folder: its own, or the copy once there is a good one.
Result<backends::Tree> output_of(const Transaction& transaction, WorkloadId id);

// Whose a workload's files are.
Result<backends::Identity> identity_of(const Transaction& transaction, WorkloadId id);

}  // namespace tenure::platform
