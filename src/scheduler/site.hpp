#pragma once

// What the scheduler is told about a site. Things refer to each other by name. Every name must
// exist and be unique in its kind, and no project may be its own ancestor.

#include <boost/describe/enum.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/amounts.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "base/weekly_windows.hpp"

namespace tenure::scheduler {

inline constexpr std::size_t most_queues = 256;
inline constexpr std::string_view default_queue = "default";

enum class Preset : std::uint8_t { off, cautious, open };
BOOST_DESCRIBE_ENUM(Preset, off, cautious, open)

// Work is taken back in steps of `percent` (1 to 100) of what is out.
struct Pace {
  int percent = 0;
  Duration every{};
};

// Percentages, 0 to 100, of the lender's Min.
struct Lending {
  int largest_loan = 0;
  int never_lent = 100;
  std::optional<int> recall_at;  // the demand at which it stops lending and recalls; else never
  std::optional<Pace> pace;      // else at once
};

Lending lending_of(Preset preset);

enum class GpuSharing : std::uint8_t { none, group, any };
BOOST_DESCRIBE_ENUM(GpuSharing, none, group, any)

// A card, or a MIG instance. Its index is its position in its node.
struct Device {
  std::string model;
  Bytes memory = Bytes::unlimited();
  // Under one GPU for a MIG instance: the part of a card that it is, and is charged as.
  MilliGpu size = one_gpu;
  std::string device_class;  // on Kubernetes
  bool divisible = true;     // false where the driver can hold work to no share or cap

  friend auto operator<=>(const Device&, const Device&) = default;
};

struct Node {
  std::string name;  // unique in the site
  std::vector<Device> devices;
  MilliCpu cpus = MilliCpu::unlimited();
  Bytes memory = Bytes::unlimited();

  friend bool operator==(const Node&, const Node&) = default;
};

// The weights by which groups that compete to borrow are ranked.
struct Ranking {
  int urgency = 40;
  int repayment = 30;
  int backlog = 30;
};

// For one GPU-hour, in the site's own currency.
struct Prices {
  double spot = 0;
  double on_demand = 0;
};

struct Pool {
  std::string name;
  std::string zone;
  std::vector<std::string> groups;  // those it is dedicated to; shared by all when empty
  Lending lending = lending_of(Preset::cautious);
  Duration grace{30};
  Duration longest_grace{600};  // that a job may ask for; `grace` if that is longer
  GpuSharing gpu_sharing = GpuSharing::group;
  Duration reserve_after = std::chrono::hours{4};
  Duration short_job = std::chrono::hours{1};
  Ranking ranking;
  Prices prices;
  std::vector<Node> nodes;
};

// For jobs. With a longest and no default, the longest is the default.
struct TimeLimits {
  std::optional<Duration> by_default;
  std::optional<Duration> longest;
};

struct Queue {
  std::string name;
  int priority = 0;
  bool preemptible = false;
  std::optional<MilliGpu> deserved;
  std::vector<std::string> models;  // any when empty
  TimeLimits time_limits;
};

struct Plan {
  std::string name;
  Resources cap = Resources::unlimited();
  std::vector<std::string> models;  // any when empty
  std::vector<std::string> queues;
  std::optional<WeeklyWindows> windows;
  bool reap = true;
  TimeLimits time_limits;
};

// CPU or memory that is left out is not budgeted. GPUs always are.
struct Min {
  MilliGpu gpus;
  std::optional<MilliCpu> cpus;
  std::optional<Bytes> memory;

  [[nodiscard]] Resources amounts() const {
    return {gpus, cpus.value_or(MilliCpu{}), memory.value_or(Bytes{})};
  }
};

struct Budget {
  std::string pool;
  Min min;
  Resources max = Resources::unlimited();  // at least `min`
  Resources for_workspaces;                // the part of `min` that is kept for them
  std::optional<Lending> lending;          // else the pool's
};

// Which of a group's waiting workloads goes first, other things being equal.
enum class MemberOrder : std::uint8_t { oldest, least_held };
BOOST_DESCRIBE_ENUM(MemberOrder, oldest, least_held)

struct Group {
  std::string name;
  std::vector<Budget> budgets;  // at most one a pool
  MemberOrder order = MemberOrder::oldest;
};

struct Project {
  std::string name;
  std::string group;
  std::string parent;  // none when empty
  std::string plan;    // none when empty
  Resources per_user = Resources::unlimited();
  std::map<std::string, Resources> user_quotas;  // in place of `per_user`, for these users
  bool is_spent = false;  // its allowance is, so nothing starts in it or under it
};

struct Site {
  std::vector<Pool> pools;
  std::vector<Queue> queues;  // fewer than `most_queues`; `default` exists without being listed
  std::vector<Plan> plans;
  std::vector<Group> groups;
  std::vector<Project> projects;
};

// All that the pool's nodes have, whether they are up or not.
Resources capacity_of(const Pool& pool);

// Refuses a pool whose Mins add up to more than its capacity, and names both numbers.
Result<> check_mins(const Site& site, const Pool& pool);

}  // namespace tenure::scheduler
