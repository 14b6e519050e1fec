#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/local/messages.hpp"
#include "backends/outcomes.hpp"

// What lies in `work/`, the current folder of the launcher and of every supervisor:
//
//   workloads/7/log       what all attempts of workload 7 wrote
//   workloads/7/files/    its private folder
//   workloads/7/2.json    its second attempt's record, stored before that runs and again after
//   workloads/7/2.room    space that is held for that record until it has its outcome
//   workloads/7/2.door    a socket through which the server reaches into that attempt
//   router, router.lock   the socket of network/router.hpp, and the lock on starting one
//   live/7.2              a FIFO that carries deadlines to that attempt's supervisor
//
// Records outlast their workloads, which is why no attempt can run twice. Only the supervisor reads
// the FIFO, so it is alive exactly while the FIFO has a reader, and no process id is ever stored.
namespace tenure::backends {

std::string to_text(AttemptId id);  // "7.2"

fs::path workload_folder(WorkloadId id);
fs::path log_file(WorkloadId id);
fs::path private_folder(WorkloadId id);
fs::path deadline_fifo(AttemptId id);
fs::path door_socket(AttemptId id);

// Those that have a FIFO.
std::vector<AttemptId> live_attempts();

// Empty if the attempt has never been started. A damaged record reads as one with no outcome.
std::optional<Record> load_record(AttemptId id);
Result<> store_record(const Record& record);

// Work can fill the disk, and must still be able to end. The last record then goes in the room.
Result<> hold_room_for_record(AttemptId id);
Result<> store_last_record(Record record);

}  // namespace tenure::backends
