#pragma once

// Work that waits for other work, or for its scratch, is held here, and the scheduler does not have
// it. So it takes no place in a lane, counts in no group's demand, and has no loan recalled for it.

#include <set>

#include "platform/batch/dependencies.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::platform {

// What must hold before a job, or a task of an array, goes to the scheduler.
struct HoldTerms {
  Dependencies dependencies;
  std::optional<int> limit;  // on how many of the array's tasks the scheduler has
};
BOOST_DESCRIBE_STRUCT(HoldTerms, (), (dependencies, limit))

// A hold has the id of its first workload.
Result<> save_hold(const Transaction& transaction, WorkloadId hold, const HoldTerms& terms);
Result<> put_on_hold(const Transaction& transaction, WorkloadId id, WorkloadId hold);

Result<bool> is_held(const Transaction& transaction, WorkloadId id);
Result<std::vector<scheduler::Workload>> held_records(const Transaction& transaction);
// A sentence on what a held workload waits for.
Result<std::string> why_held(const Transaction& transaction, const Workload& workload);

// Lets held work go. The store has all the facts; this only knows which holds are worth a look.
class Holds {
 public:
  // Forgets all, and has every hold looked at.
  Result<> load(const Transaction& transaction);

  void look_at(WorkloadId hold) { due_.insert(hold); }
  // Has the holds that hinge on this workload looked at.
  void reconsider(WorkloadId id);
  [[nodiscard]] bool any_due() const { return !due_.empty(); }

  // Gives the scheduler what may go, and fails what never can.
  Result<> release(const Transaction& transaction, scheduler::Scheduler& scheduler);

  // Cancels a live workload, whether it is held or the scheduler has it.
  Result<> cancel(const Transaction& transaction, scheduler::Scheduler& scheduler, WorkloadId id);

  // Adds the records of held work that has ended to the scheduler's changes, all of which must then
  // be stored, and notes the holds that they bear on.
  void follow(scheduler::Changes& changes);

 private:
  Result<> release(const Transaction& transaction, scheduler::Scheduler& scheduler,
                   WorkloadId hold);
  Result<> hand_over(const Transaction& transaction, scheduler::Scheduler& scheduler,
                     WorkloadId id);
  Result<> end(const Transaction& transaction, WorkloadId id, scheduler::Phase phase,
               std::string failure = {});

  std::set<WorkloadId> due_;
  std::map<WorkloadId, std::set<WorkloadId>> watchers_;  // the holds that hinge on each workload
  std::vector<scheduler::Workload> ended_;
};

}  // namespace tenure::platform
