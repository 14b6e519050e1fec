#pragma once

// Usage and its cost, over any time.

#include "platform/context.hpp"
#include "platform/usage/meter.hpp"

namespace tenure::platform {

enum class UsageKey : std::uint8_t { group, project, user, tier };
BOOST_DESCRIBE_ENUM(UsageKey, group, project, user, tier)

// Both are in UTC.
enum class UsageStep : std::uint8_t { day, month };
BOOST_DESCRIBE_ENUM(UsageStep, day, month)

struct UsageQuery {
  std::optional<Time> from;   // the start of this term, if left out
  std::optional<Time> until;  // now, if left out or later
  std::optional<UsageKey> by;
  std::optional<UsageStep> per;
  std::optional<std::string> group;
  std::optional<std::string> project;
  std::optional<std::string> user;
};
BOOST_DESCRIBE_STRUCT(UsageQuery, (), (from, until, by, per, group, project, user))

struct Usage {
  std::string name;  // empty for storage that belongs to no project or user
  double gpu_hours = 0;
  double guaranteed = 0;  // these four are parts of that
  double borrowed = 0;
  double spot = 0;
  double on_demand = 0;
  double cpu_hours = 0;
  double storage_gib_hours = 0;
  double cost = 0;
  std::int64_t starts = 0;
  std::optional<Duration> mean_wait;  // before those
  std::int64_t waited = 0;            // seconds, in all; not shown
  std::optional<double> of_min;       // a group's GPU-hours, in percent of its present Min's
};
BOOST_DESCRIBE_STRUCT(Usage, (),
                      (name, gpu_hours, guaranteed, borrowed, spot, on_demand, cpu_hours,
                       storage_gib_hours, cost, starts, mean_wait, of_min))

struct UsagePeriod {
  Time from{};
  std::vector<Usage> rows;
};
BOOST_DESCRIBE_STRUCT(UsagePeriod, (), (from, rows))

struct UsageReport {
  Time from{};
  Time until{};
  UsageKey by = UsageKey::group;
  std::vector<Usage> rows;  // most GPU-hours first
  Usage total;
  std::vector<UsagePeriod> periods;  // with `per`: those in which anything was used
  // For the whole site only:
  std::optional<double> utilisation;  // percent of its present GPUs
  std::optional<double> spread;       // the highest `of_min` less the lowest
  bool simulated = false;
};
BOOST_DESCRIBE_STRUCT(UsageReport, (),
                      (from, until, by, rows, total, periods, utilisation, spread, simulated))

// Only of the work and volumes over which the caller holds the request's permission.
Result<UsageReport> usage_report(const View& view, const UsageQuery& query);
std::string usage_csv(const UsageReport& report);

// All of each project's own, since that time.
Result<std::vector<Usage>> usage_of_projects(const Transaction& transaction, Time from);

// All that has ever been used, for each project, user and tier.
struct UsageCount {
  std::string group;
  std::string project;
  std::string user;
  UsageTier tier = UsageTier::storage;
  Usage usage;
};
Result<std::vector<UsageCount>> usage_counts(const Transaction& transaction);

}  // namespace tenure::platform
