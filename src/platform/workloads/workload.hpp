#pragma once

// A workload and its attempts, as people see them.

#include "backends/share_limit.hpp"
#include "platform/batch/array_task.hpp"
#include "platform/length/judgement.hpp"
#include "platform/scratch/view.hpp"
#include "platform/storage/of_workload.hpp"
#include "scheduler/records.hpp"

namespace tenure::platform {

enum class WorkloadState : std::uint8_t {
  waiting,
  starting,
  running,
  stopping,
  succeeded,
  failed,
  cancelled,
};
BOOST_DESCRIBE_ENUM(WorkloadState, waiting, starting, running, stopping, succeeded, failed,
                    cancelled)

inline bool has_ended(WorkloadState state) { return state >= WorkloadState::succeeded; }

// One run of a workload's command.
struct Attempt {
  int number = 0;
  Resources each;  // for each worker
  std::vector<scheduler::Seat> placement;
  Time placed_at{};
  std::optional<Time> started_at;
  std::optional<scheduler::Notice> notice;
  std::optional<Time> ended_at;
  std::optional<int> exit_code;
  std::optional<std::string> reason;                // unless it simply exited
  std::optional<backends::ShareLimit> share_limit;  // if it has less than whole cards
  std::optional<std::string> hindrance;             // what keeps it from running just now
};
BOOST_DESCRIBE_STRUCT(Attempt, (),
                      (number, each, placement, placed_at, started_at, notice, ended_at, exit_code,
                       reason, share_limit, hindrance))

struct Workload {
  WorkloadId id;
  std::string name;
  scheduler::Kind kind = scheduler::Kind::job;
  WorkloadState state = WorkloadState::waiting;
  std::vector<std::string> command;

  std::string user;
  std::string project;
  std::string group;
  std::string pool;
  std::string queue;
  scheduler::Tier tier = scheduler::Tier::quota;
  scheduler::Urgency urgency = scheduler::Urgency::normal;
  bool protected_ = false;

  int workers = 1;
  MilliGpu gpus;  // this and the next three are for each worker
  MilliCpu cpus;
  Bytes memory;
  std::optional<Bytes> gpu_memory;
  std::vector<std::string> models;
  std::optional<Duration> time_limit;
  std::optional<scheduler::AutoQueue> auto_queue;

  bool express = false;  // it waits in the express lane
  bool guaranteed = false;
  bool simulated = false;  // its cards are stand-ins
  std::vector<scheduler::Seat> placement;
  std::optional<std::string> address;       // at which other work reaches it, while it runs
  std::optional<scheduler::Notice> notice;  // while it is stopping
  int attempts = 0;
  int evictions = 0;
  std::optional<int> exit_code;       // if its command ended by itself
  std::optional<std::string> reason;  // why it cannot run or failed, if no exit code says

  std::vector<MountedVolume> volumes;  // of its last attempt, or those that it named
  std::optional<Archiving> archive;    // of a job that has run and ended

  Time submitted_at{};
  std::optional<Time> started_at;  // of its last attempt
  std::optional<Time> ended_at;

  std::optional<std::string> script_name;
  std::vector<std::string> notes;  // on what its script asks for in vain
  std::optional<ArrayTask> array;
  std::optional<std::string> dependency;
  bool held = false;  // it waits for other jobs or its scratch, and is in no lane yet
  std::optional<Judgement> length;
  std::optional<backends::ShareLimit> share_limit;  // of its last attempt
  std::optional<std::string> image;
  std::optional<std::string> device_class;
  std::optional<JobScratch> scratch;
};
BOOST_DESCRIBE_STRUCT(Workload, (),
                      (id, name, kind, state, command, user, project, group, pool, queue, tier,
                       urgency, protected_, workers, gpus, cpus, memory, gpu_memory, models,
                       time_limit, auto_queue, express, guaranteed, simulated, placement, address,
                       notice, attempts, evictions, exit_code, reason, submitted_at, started_at,
                       ended_at, script_name, notes, array, dependency, held, length, share_limit,
                       volumes, archive, image, device_class, scratch))

}  // namespace tenure::platform
