#pragma once

// Everything that a scheduler knows. Things refer to each other by position, so it can be copied.
// The rules that change it are in budgets/, rules/ and eviction/.

#include <array>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "scheduler/budgets/books.hpp"
#include "scheduler/catalog.hpp"
#include "scheduler/fleet/mix.hpp"
#include "scheduler/rules/line.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/slots.hpp"

namespace tenure::scheduler {

// A live workload.
struct Work {
  int slot = none;
  int line = none;
  WorkloadId id;
  std::shared_ptr<const Request> request;
  std::shared_ptr<const Request> next;
  Progress progress;
  std::optional<Time> deadline;  // its time limit, the end of its patience, or when it starves
  bool changed = false;

  // While it claims, runs or leaves:
  std::vector<Berth> berths;
  Resources charge;    // of all its workers
  int account = none;  // none for Spot
  int claimant = none;
  std::vector<int> victims;
  std::vector<int> lenders;  // the account of each of its loans, until it gets notice

  [[nodiscard]] Phase phase() const { return progress.phase; }
  [[nodiscard]] Tier tier() const { return request->tier; }
  [[nodiscard]] bool is_protected() const { return request->protected_.value_or(false); }
  [[nodiscard]] bool is_ending() const {
    const std::optional<Notice>& notice = progress.notice;
    return notice && (notice->cause == Cause::cancel || notice->cause == Cause::time_limit);
  }
  [[nodiscard]] bool doomed() const { return claimant != none && phase() == Phase::running; }
};

// Orders workloads by a sequence number, oldest first.
using Ranked = std::pair<std::int64_t, int>;

// A limit on use, by all that claims, runs or leaves.
struct Meter {
  Resources cap;
  Resources use;
  Rule rule = Rule::plan;
  int owner = none;  // a project, or for Max a group
  bool less_workspaces = false;
};

struct Timetable {
  bool open = true;
  std::optional<Time> changes;
  int running = 0;
};

// What goes with an account, beyond its arithmetic.
struct Tab {
  int group = none;  // none for on-demand work
  bool for_workspaces = false;
  Resources budget_min;
  Lending lending;
  std::set<Ranked> borrowers;  // its own work that is not guaranteed
  std::set<Ranked> debtors;    // others' work that it lends to
  std::set<int> leaving;       // its own work that is under notice
  Resources doomed;            // of its use
  bool work_ended = false;     // since it was last rebalanced
  std::vector<bool> repaid;
  std::optional<TakeBack> take_back;
};

// A group's waiting work in one pool.
struct Backlog {
  Slots<Listing> listings;
  int workspace_account = none;
  std::array<int, 4> by_urgency{};  // of the quota tier
  int spot = 0;
  // Bounds on the charges of what has been listed since it was last empty.
  Resources smallest = Resources::unlimited();
  Resources largest;
};

// The three ways in which work that has waited long holds up the rest.
struct Holds {
  int reservation = none;
  bool reserved_for_borrower = false;
  Time reserved_until = Time::max();  // when its nodes will have cleared, if that is known
  bool reservation_passed = false;
  int own_group = none;
  int borrowers = none;
};

// The express entries that wait for room.
struct ExpressHead {
  int borrowing = none;
  int within_min = none;
};

enum class Nodes : std::uint8_t { in_service, as_built };

struct PoolState {
  int index = none;
  Fleet fleet;
  Mix mix;
  Books books;            // a group's account has the group's position
  Books idle_in_service;  // with nothing running
  Books idle_as_built;
  std::vector<Tab> tabs;          // by account
  int on_demand = none;           // its account
  std::vector<Backlog> backlogs;  // by group
  std::set<int> waiting_groups;   // those with listings, and some that had them
  std::set<Ranked> express;
  std::set<Ranked> unbacked;
  std::set<int> to_rebalance;   // accounts whose use or Min has changed
  std::vector<int> claims;      // oldest first
  bool victims_spared = false;  // so some claims may no longer hold
  int spot_running = 0;
  Holds holds;
  ExpressHead head;
  std::optional<Time> service_changes;
  std::optional<Time> next_notice;

  [[nodiscard]] const Books& idle(Nodes nodes) const {
    return nodes == Nodes::in_service ? idle_in_service : idle_as_built;
  }
  [[nodiscard]] std::span<const Fleet::Shape> shapes(Nodes nodes) const {
    return nodes == Nodes::in_service ? fleet.shapes() : fleet.shapes_as_built();
  }
};

struct QueueUse {
  MilliGpu gpus;  // of work that is neither Spot nor under notice
  int running = 0;
};

struct State {
  std::shared_ptr<const Catalog> catalog;
  Time now{};
  std::int64_t sequence = 0;
  LoanId last_loan;

  Slots<Work> works;
  std::unordered_map<WorkloadId, int> slots;
  Slots<Line> lines;
  std::map<Ask, int> line_of;
  std::vector<Meter> meters;
  std::map<std::tuple<Rule, int, int, std::string>, int> meter_of;
  std::vector<Timetable> timetables;  // by plan
  std::vector<QueueUse> queues;
  std::vector<PoolState> pools;
  std::set<std::pair<Time, int>> deadlines;

  Changes changes;
  std::vector<int> changed;

  [[nodiscard]] const Site& site() const { return catalog->site; }
  [[nodiscard]] const Ask& ask_of(const Work& work) const { return lines[work.line].ask; }
  PoolState& pool_of(const Work& work) { return pools[ask_of(work).pool]; }
  [[nodiscard]] const Pool& settings(const PoolState& pool) const {
    return site().pools[pool.index];
  }
  // Its record must be stored again.
  void touch(Work& work) {
    if (!std::exchange(work.changed, true)) changed.push_back(work.slot);
  }
};

inline Workload record_of(const Work& work) {
  return {work.id, *work.request, work.progress,
          work.next ? std::optional(*work.next) : std::nullopt};
}

}  // namespace tenure::scheduler
