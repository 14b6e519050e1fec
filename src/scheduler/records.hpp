#pragma once

// What must be stored for a scheduler to be restored. Use is rebuilt from these, never stored.

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.hpp"
#include "scheduler/request.hpp"

namespace tenure::scheduler {

// Why a workload was given notice.
enum class Cause : std::uint8_t {
  reclaim,
  recall,
  priority,
  spot,
  window,
  node_lost,
  maintenance,
  time_limit,
  restart,  // a person reran or resized it
  cancel,
};
BOOST_DESCRIBE_ENUM(Cause, reclaim, recall, priority, spot, window, node_lost, maintenance,
                    time_limit, restart, cancel)

enum class LoanEnd : std::uint8_t { finished, moved, recalled, killed };
BOOST_DESCRIBE_ENUM(LoanEnd, finished, moved, recalled, killed)

// A line of the ledger. Its amount never changes: a loan that shrinks ends, and another begins.
struct Loan {
  LoanId id;
  std::string pool;
  std::string lender;
  std::string borrower;
  WorkloadId workload;
  MilliGpu gpus;
  MilliCpu cpus;
  Bytes memory;
  bool from_workspaces = false;  // out of the Min that the lender keeps for them
  Time start{};
  std::optional<Time> expected_return;
  std::optional<Time> end;
  std::optional<LoanEnd> ending;

  [[nodiscard]] Resources amount() const { return {gpus, cpus, memory}; }
};
BOOST_DESCRIBE_STRUCT(Loan, (),
                      (id, pool, lender, borrower, workload, gpus, cpus, memory, from_workspaces,
                       start, expected_return, end, ending))

enum class Phase : std::uint8_t {
  waiting,
  claiming,  // room is held for it while others leave; people see it as waiting
  running,
  leaving,  // under notice
  finished,
  failed,  // by the scheduler's rules; how its command ended is not the scheduler's business
  cancelled,
};
BOOST_DESCRIBE_ENUM(Phase, waiting, claiming, running, leaving, finished, failed, cancelled)

struct Seat {
  std::string node;
  std::vector<int> gpus;  // its cards' indexes
};
BOOST_DESCRIBE_STRUCT(Seat, (), (node, gpus))

struct Notice {
  Cause cause = Cause::reclaim;
  std::optional<WorkloadId> claimant;
  Time given{};
  Time deadline{};  // when whoever runs it must kill it
};
BOOST_DESCRIBE_STRUCT(Notice, (), (cause, claimant, given, deadline))

// What changes as a workload waits and runs.
struct Progress {
  Phase phase = Phase::waiting;
  Time submitted{};
  Time entered{};            // when its present stay in the queue began
  std::int64_t arrival = 0;  // orders submissions, also within a second
  std::int64_t express = 0;  // orders the express lane; 0 in the standard lane
  int attempt = 0;           // how often it has started
  int evictions = 0;
  int requeues = 0;
  std::string failure;  // why it failed

  // While it claims, runs or leaves:
  Time started{};
  std::int64_t start_order = 0;
  std::vector<Seat> placement;  // one for each worker
  MilliGpu charge;              // for each worker
  bool guaranteed = false;
  bool on_workspace_min = false;
  bool provisional = false;  // its claim evicted nobody, and counts on others who leave
  Resources commons;         // what it draws from the commons
  Resources unbacked;        // what it has above Min that nobody lends
  std::vector<Loan> loans;
  std::optional<WorkloadId> victim_of;  // whose claim it is to leave for
  std::optional<Notice> notice;
};
BOOST_DESCRIBE_STRUCT(Progress, (),
                      (phase, submitted, entered, arrival, express, attempt, evictions, requeues,
                       failure, started, start_order, placement, charge, guaranteed,
                       on_workspace_min, provisional, commons, unbacked, loans, victim_of, notice))

struct Workload {
  WorkloadId id;
  Request request;  // with its defaults filled in
  Progress progress;
  std::optional<Request> next;  // what it asks for once it has left, after a rerun or resize

  [[nodiscard]] bool ended() const { return progress.phase >= Phase::finished; }
};
BOOST_DESCRIBE_STRUCT(Workload, (), (id, request, progress, next))

struct Maintenance {
  Time from{};
  Time until{};
};
BOOST_DESCRIBE_STRUCT(Maintenance, (), (from, until))

// How a node differs from a healthy one in service.
struct Condition {
  std::string node;
  bool down = false;
  bool cordoned = false;
  std::vector<int> faulty;    // cards whose work is lost
  std::vector<int> excluded;  // cards that keep their work and take no more
  std::vector<Maintenance> maintenance;
  std::vector<int> foreign;    // as `excluded`, while processes that are not Tenure's use them
  bool unschedulable = false;  // as `cordoned`, but by Kubernetes

  [[nodiscard]] bool takes_work() const { return !cordoned && !unschedulable; }
};
BOOST_DESCRIBE_STRUCT(Condition, (),
                      (node, down, cordoned, faulty, excluded, maintenance, foreign, unschedulable))

// A run of paced notices on behalf of one group.
struct TakeBack {
  Time began{};
  MilliGpu lent;     // when it began
  MilliGpu noticed;  // so far
};
BOOST_DESCRIBE_STRUCT(TakeBack, (), (began, lent, noticed))

struct GroupMemory {
  std::string group;
  bool for_workspaces = false;
  std::vector<bool> repaid;  // its last loans that count towards its rank, oldest first
  std::optional<TakeBack> take_back;
};
BOOST_DESCRIBE_STRUCT(GroupMemory, (), (group, for_workspaces, repaid, take_back))

struct PoolMemory {
  std::string pool;
  std::optional<WorkloadId> reserved_for;
  std::vector<std::string> reserved_nodes;
  std::optional<WorkloadId> holds_own_group;
  std::optional<WorkloadId> holds_borrowers;
  std::vector<GroupMemory> groups;
};
BOOST_DESCRIBE_STRUCT(PoolMemory, (),
                      (pool, reserved_for, reserved_nodes, holds_own_group, holds_borrowers,
                       groups))

// All that belongs to no one workload.
struct Memory {
  Time now{};
  std::int64_t sequence = 0;
  LoanId last_loan;
  std::vector<Condition> conditions;
  std::vector<PoolMemory> pools;
};
BOOST_DESCRIBE_STRUCT(Memory, (), (now, sequence, last_loan, conditions, pools))

}  // namespace tenure::scheduler
