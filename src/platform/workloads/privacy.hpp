#pragma once

// Every user sees that a workload is there, in the lanes and on the nodes, and some may promote
// work that is not theirs to read. Neither must tell them what it runs.

#include "platform/context.hpp"
#include "platform/workloads/workload.hpp"

namespace tenure::platform {

inline constexpr Permission read_workloads{"workloads.read"};

// A name that was taken from its program is `job-ID` to those who may not read it.
Result<std::string> name_for_caller(const Read& read, WorkloadId id);

// To them it also has no command, and no outcome but its state.
Result<Workload> workload_for_caller(const Read& read, WorkloadId id);

}  // namespace tenure::platform
