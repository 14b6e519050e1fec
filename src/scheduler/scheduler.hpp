#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/records.hpp"
#include "scheduler/site.hpp"
#include "scheduler/views.hpp"

namespace tenure::scheduler {

struct State;

// Something that happened to a workload.
struct Decision {
  enum class Verb : std::uint8_t { started, evicting, evicted, finished, failed, cancelled };

  Verb verb = Verb::started;
  WorkloadId workload;
  int attempt = 0;
  std::vector<Seat> placement;   // started
  std::optional<Notice> notice;  // evicting, evicted
  std::string reason;            // failed
};

struct Changes {
  std::vector<Decision> decisions;  // in the order they were made
  std::vector<Workload> workloads;  // each that changed, as it is now; the ended ones are forgotten
  std::vector<Loan> loans;          // each line that changed; a later one replaces an earlier
};

// Decides what runs where. It is a value, with no clock, disk or thread inside: a copy is another
// scheduler, the same calls give the same decisions, and threads may share a const one.
//
// For each batch of inputs: `advance`, the inputs, `decide`, then `take_changes`. An input that
// returns an error has changed nothing. Ids are the caller's, and unique among live workloads.
class Scheduler {
 public:
  // Requires that `check_mins` holds for each pool.
  Scheduler(Site site, Time now);
  // Picks up where the scheduler that gave these records stopped. Mins shrink if nodes have gone.
  static Result<Scheduler> restore(Site site, const Memory& memory, std::span<const Workload> live);

  Scheduler(const Scheduler& other);
  Scheduler(Scheduler&& other) noexcept;
  Scheduler& operator=(const Scheduler& other);
  Scheduler& operator=(Scheduler&& other) noexcept;
  ~Scheduler();

  // Sets the time. One that is earlier than the last is ignored.
  void advance(Time now);
  // Applies the rules until nothing more follows from them at this time.
  void decide();
  // When `decide` will next have something to do if no input comes. Always later than now.
  [[nodiscard]] std::optional<Time> next_deadline() const;
  Changes take_changes();
  // To be stored with every `take_changes` that has any, and after `set_condition`.
  [[nodiscard]] Memory memory() const;

  // --- What people ask for.

  // `Fault::refused` when it could never start, or is on-demand and cannot start now.
  Result<> submit(WorkloadId id, Request request);
  // The request with its defaults, unless `submit` would refuse it. It submits nothing.
  Result<Request> vet(Request request);
  // Running work gets notice (`Cause::cancel`), and is cancelled once it has `left`.
  Result<> cancel(WorkloadId id);
  // Runs a live workload again as `request`, which may be another size. Running work gets notice
  // (`Cause::restart`) and enters the express lane; waiting work keeps its place.
  Result<> restart(WorkloadId id, Request request);
  // Brings an ended workload back through the express lane, as `request`.
  Result<> rerun(const Workload& ended, Request request);
  Result<> promote(WorkloadId id);
  Result<> demote(WorkloadId id);
  Result<> set_urgency(WorkloadId id, Urgency urgency);
  // Running work keeps running.
  Result<> move_to_default_queue(WorkloadId id);

  // --- What happened to running work. A report on anything else is ignored.

  // It ended by itself, however its command exited.
  void finished(WorkloadId id);
  // It is gone after its notice. `killed` when that took until the deadline.
  void left(WorkloadId id, bool killed);
  // It vanished with no notice, as in a reboot, and is treated as on a lost node.
  void lost(WorkloadId id);

  // --- The site.

  // Refused when Mins pass capacity, or live work names a pool, queue, group or project that goes.
  Result<> reconfigure(Site site);
  // The same, for nodes that have come or gone by themselves: Mins shrink if they must.
  Result<> refit(Site site);
  Result<> set_condition(Condition condition);
  [[nodiscard]] Result<Condition> condition(std::string_view node) const;
  [[nodiscard]] const Site& site() const;

  // --- Views, as of the last `decide`. `why`, `dry_run` and `lanes` work on a copy.

  [[nodiscard]] Time now() const;
  [[nodiscard]] std::optional<Workload> find(WorkloadId id) const;  // a live one
  [[nodiscard]] std::vector<Workload> workloads() const;            // the live ones, by id
  [[nodiscard]] Result<Explanation> why(WorkloadId id) const;       // a live one
  // The same without suggestions, and so without a copy. Call it only right after `decide`.
  Result<Explanation> why_briefly(WorkloadId id);
  // An error only when the request is malformed, or names something that does not exist.
  [[nodiscard]] Result<Explanation> dry_run(const Request& request) const;
  [[nodiscard]] Result<Occupancy> occupancy(std::string_view pool) const;
  [[nodiscard]] Result<Lanes> lanes(std::string_view pool) const;
  [[nodiscard]] std::vector<Balance> balances() const;
  [[nodiscard]] std::vector<WindowView> windows() const;

 private:
  explicit Scheduler(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tenure::scheduler
