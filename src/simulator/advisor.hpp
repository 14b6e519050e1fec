#pragma once

// Proposes next term's Mins from a history.

#include "simulator/figures.hpp"

namespace tenure::simulator {

// A group's Min of GPUs in one pool. The shares are in percent of the pool's groups'.
struct ProposedMin {
  std::string group;
  std::string pool;
  MilliGpu today;
  MilliGpu proposed;
  MilliGpu floor;
  double funding_share = 0;
  double use_share = 0;
  double demand_share = 0;
};
BOOST_DESCRIBE_STRUCT(ProposedMin, (),
                      (group, pool, today, proposed, floor, funding_share, use_share, demand_share))

struct Advice {
  std::vector<ProposedMin> mins;
  Report today;  // the history replayed under each
  Report proposed;
};
BOOST_DESCRIBE_STRUCT(Advice, (), (mins, today, proposed))

// In each pool the Mins keep their sum. `largest_change` is in percent of a group's present Min.
Result<Advice> advise(Scenario scenario, std::optional<int> largest_change = {});

// A site file with these Mins in place of its own.
Result<std::string> with_mins(std::string_view site_file, std::span<const ProposedMin> mins);

}  // namespace tenure::simulator
