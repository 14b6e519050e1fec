#pragma once

// As much of a workload as one line of a list shows.

#include "platform/workloads/table.hpp"

namespace tenure::platform {

enum class Standing : std::uint8_t { held, spot, on_demand, express, guaranteed, borrowing };
BOOST_DESCRIBE_ENUM(Standing, held, spot, on_demand, express, guaranteed, borrowing)

// None for quota work in the standard lane, and for that which has ended.
std::optional<Standing> standing_of(scheduler::Tier tier, WorkloadState state, bool express,
                                    bool guaranteed);
std::optional<Standing> standing_of(const Workload& workload);

struct WorkloadSummary {
  WorkloadId id;
  std::string name;
  std::string project;
  std::string user;
  WorkloadState state = WorkloadState::waiting;
  std::optional<Standing> standing;
  int workers = 1;
  MilliGpu gpus;  // for each worker
  int evictions = 0;
  Time submitted_at{};
  bool simulated = false;
  std::optional<int> task;  // its index in an array
};
BOOST_DESCRIBE_STRUCT(WorkloadSummary, (),
                      (id, name, project, user, state, standing, workers, gpus, evictions,
                       submitted_at, simulated, task))

// The same workloads as `list_workloads` gives.
Result<std::vector<WorkloadSummary>> list_summaries(const Read& read, const WorkloadFilter& filter);

}  // namespace tenure::platform
