#pragma once

#include <map>
#include <span>

#include "backends/backend.hpp"
#include "platform/writer.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::platform {

// Keeps the list of attempts that should be running, between the scheduler and the backend, and
// writes each attempt's timeline.
class Runner {
 public:
  // Starts again from the stored records of the live workloads.
  Result<> load(const Transaction& transaction, std::span<const scheduler::Workload> live);

  // Begins, gives notice to or drops a workload's attempt, as its record now says.
  Result<> follow(const Transaction& transaction, const scheduler::Workload& workload);

  // Records what the backend reports, and tells the scheduler of an end. Repeats are harmless.
  Result<> take(const Transaction& transaction, const backends::Report& report,
                scheduler::Scheduler& scheduler);

  // Hands the list to the backend if it has changed. Call it only when all of it is committed.
  void reconcile(backends::Backend& backend);

 private:
  struct Entry {
    backends::Attempt attempt;
    bool started = false;
    std::string hindrance;
  };

  Result<> want(const Transaction& transaction, const scheduler::Workload& workload);

  std::map<WorkloadId, Entry> wanted_;
  bool changed_ = false;
};

}  // namespace tenure::platform
