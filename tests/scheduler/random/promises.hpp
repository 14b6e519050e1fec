#pragma once

// Holds a scheduler to its promises. It sees only what a server would: the site, the decisions and
// the records that it is given to store. It shares no code with the rules that it checks.

#include <map>
#include <set>
#include <stdexcept>

#include "scheduler/scheduler.hpp"

namespace tenure::scheduler::testing {

struct Broken : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Args>
void require(bool holds, fmt::format_string<Args...> promise, Args&&... args) {
  if (!holds) throw Broken(fmt::format(promise, std::forward<Args>(args)...));
}

class Promises {
 public:
  // Checks each decision, then stores the records.
  void witness(const Scheduler& scheduler, const Changes& changes);
  // After `decide`.
  void check_books(const Scheduler& scheduler) const;
  void check_claims(const Scheduler& scheduler);

  // Limits or nodes have changed, so claimants need not start.
  void excuse_claimants() { owed_.clear(); }
  void excuse(WorkloadId claimant) { owed_.erase(claimant); }

  [[nodiscard]] const std::map<WorkloadId, Workload>& stored() const { return stored_; }

 private:
  struct Allocation {
    Request request;
    std::vector<Seat> placement;
    Resources charge;
  };

  void check_start(const Scheduler& scheduler, const Allocation& started) const;
  void check_seat(const Scheduler& scheduler, const Allocation& started, const Seat& seat) const;
  void check_notice(const Scheduler& scheduler, const Decision& decision, const Workload& now);
  template <class Counts>
  [[nodiscard]] Resources use_by(Counts counts) const;

  std::map<WorkloadId, Workload> stored_;  // the live ones
  std::map<LoanId, Loan> ledger_;          // the open ones
  std::map<WorkloadId, Allocation> allocations_;
  std::map<WorkloadId, Time> owed_;  // claimants, and by when they must start
  bool victims_await_notice_ = false;
  Time last_checked_{};
};

// Whether a window or maintenance opened or closed after `from`, up to `until`.
bool calendar_turned(const Scheduler& scheduler, Time from, Time until);

}  // namespace tenure::scheduler::testing
