#pragma once

#include "backends/launch.hpp"
#include "backends/local/accounts.hpp"
#include "backends/local/messages.hpp"

namespace tenure::backends {

// What one worker runs, with the variables that it has on any backend, and then the backend's
// `own`. Nothing of the server's environment is passed on.
Command command_for(AttemptId id, const Launch& launch, const Account& account, int rank,
                    const std::map<std::string, std::string>& own);

// A worker's host name, which all workers of its attempt can look up: "tenure-7-0".
std::string worker_name(WorkloadId workload, int rank);

// Those of all its workers, joined by commas.
std::string worker_names(WorkloadId workload, const Launch& launch);

// Only the first worker has a command, and the others last as long as it does.
inline bool is_led(const Launch& launch) { return launch.first_worker_only || launch.attended; }

}  // namespace tenure::backends
