#pragma once

// What the scheduler shows of itself.

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/records.hpp"

namespace tenure::scheduler {

// The rule that keeps a workload from starting.
enum class Rule : std::uint8_t {
  not_allowed,  // its pool, queue, models or kind of share
  too_big,      // for the nodes in service, its limits, or all that it could borrow
  user_quota,
  plan,
  max,
  window,
  express_lane,
  older_in_group,
  older_borrower,
  reservation,
  maintenance,
  room,
  loan,
  own_loans,  // its group must first get its loans back
  victims_leaving,
  allowance,
};
BOOST_DESCRIBE_ENUM(Rule, not_allowed, too_big, user_quota, plan, max, window, express_lane,
                    older_in_group, older_borrower, reservation, maintenance, room, loan, own_loans,
                    victims_leaving, allowance)

// A request that has been tried on a copy, and would start if submitted in the other's place.
struct Suggestion {
  std::string flags;  // how it differs, as the command line spells it: `--gpus 2`
  Request request;
  bool evicts = false;  // it starts once others have left
};
BOOST_DESCRIBE_STRUCT(Suggestion, (), (flags, request, evicts))

enum class Outlook : std::uint8_t { runs, claims, waits, fails, refused, ended };
BOOST_DESCRIBE_ENUM(Outlook, runs, claims, waits, fails, refused, ended)

struct Explanation {
  Outlook outlook = Outlook::waits;
  std::optional<Rule> rule;  // while it claims or waits
  std::string reason;        // whole sentences, with the numbers
  bool guaranteed = false;
  bool evictable = false;  // while it claims or runs: whether other work may evict it
  std::vector<Seat> placement;
  std::vector<WorkloadId> victims;
  std::vector<Suggestion> suggestions;
};
BOOST_DESCRIBE_STRUCT(Explanation, (),
                      (outlook, rule, reason, guaranteed, evictable, placement, victims,
                       suggestions))

struct Stock {
  std::string model;
  MilliGpu total;
  MilliGpu used;
  MilliGpu free;  // what is neither used, held nor out of service
};
BOOST_DESCRIBE_STRUCT(Stock, (), (model, total, used, free))

struct SizeClass {
  int gpus = 0;  // on each node
  int nodes = 0;
  MilliGpu used;
  MilliGpu free;
};
BOOST_DESCRIBE_STRUCT(SizeClass, (), (gpus, nodes, used, free))

// One worker on a node.
struct Occupant {
  WorkloadId workload;
  Kind kind = Kind::job;
  Tier tier = Tier::quota;
  Phase phase = Phase::running;
  std::string user;
  std::string group;
  MilliGpu gpus;
  std::vector<int> cards;
  Bytes gpu_memory;
  bool guaranteed = false;
  bool on_loan = false;
};
BOOST_DESCRIBE_STRUCT(Occupant, (),
                      (workload, kind, tier, phase, user, group, gpus, cards, gpu_memory,
                       guaranteed, on_loan))

struct NodeView {
  std::string name;
  std::vector<std::string> cards;  // each one's model
  MilliGpu used;
  MilliGpu free;
  std::optional<MilliCpu> free_cpus;  // unless it has no limit
  std::optional<Bytes> free_memory;
  bool reserved = false;
  Condition condition;
  std::vector<Occupant> occupants;
};
BOOST_DESCRIBE_STRUCT(NodeView, (),
                      (name, cards, used, free, free_cpus, free_memory, reserved, condition,
                       occupants))

struct Occupancy {
  std::string pool;
  std::string zone;
  MilliGpu largest_worker;  // that has room now
  MilliGpu on_demand_stock;
  double spot_price = 0;
  double on_demand_price = 0;
  std::vector<Stock> models;
  std::vector<SizeClass> sizes;
  std::vector<NodeView> nodes;
};
BOOST_DESCRIBE_STRUCT(Occupancy, (),
                      (pool, zone, largest_worker, on_demand_stock, spot_price, on_demand_price,
                       models, sizes, nodes))

struct QueueEntry {
  int position = 0;  // in its lane, from 1
  WorkloadId workload;
  Kind kind = Kind::job;
  Tier tier = Tier::quota;
  std::string user;
  std::string group;
  std::string project;
  std::string queue;
  MilliGpu gpus;  // of all its workers
  std::vector<std::string> models;
  Time entered{};
  Rule rule = Rule::room;
};
BOOST_DESCRIBE_STRUCT(QueueEntry, (),
                      (position, workload, kind, tier, user, group, project, queue, gpus, models,
                       entered, rule))

// The standard lane is in the order that would hold if there were room for everything.
struct Lanes {
  std::string pool;
  std::vector<QueueEntry> express;
  std::vector<QueueEntry> standard;
};
BOOST_DESCRIBE_STRUCT(Lanes, (), (pool, express, standard))

// A group's position in a pool.
struct Balance {
  std::string pool;
  std::string group;
  Resources min;  // less than its budget says while capacity is lost
  std::optional<MilliGpu> max_gpus;
  Resources use;  // towards Max; all but `leaving` counts towards Min
  Resources leaving;
  Resources guaranteed;
  Resources commons;
  Resources borrowed;
  Resources unbacked;
  Resources lent;
  Resources on_offer;
  bool recalling = false;
  int waiting = 0;
};
BOOST_DESCRIBE_STRUCT(Balance, (),
                      (pool, group, min, max_gpus, use, leaving, guaranteed, commons, borrowed,
                       unbacked, lent, on_offer, recalling, waiting))

struct WindowView {
  std::string plan;
  std::vector<std::string> queues;
  bool open = false;
  bool reap = false;
  std::optional<Time> changes;      // when it next opens or closes
  std::vector<WorkloadId> running;  // in its queues
};
BOOST_DESCRIBE_STRUCT(WindowView, (), (plan, queues, open, reap, changes, running))

}  // namespace tenure::scheduler
