#pragma once

// The limits that no eviction gets round: user quotas, plans, Max, allowances, windows, and sheer
// size.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// A rule that holds a workload.
struct Hold {
  Rule rule = Rule::room;
  int cause = none;  // the meter, plan or other workload concerned
};

Resources user_quota(const Project& project, const std::string& user);

// Finds the meters and timetables that the line's ask is subject to.
void attach_limits(State& state, Line& line);

// The most that one workload could be charged if nothing ran: its Min, the commons and every loan.
Resources ceiling(const PoolState& pool, Nodes nodes, const Ask& ask, const Resources& charge);

struct Outgrown {
  enum class What : std::uint8_t { nodes, meter, budget };
  What what = What::nodes;
  int meter = none;
};

// What would keep an option from starting on these nodes even if nothing ran.
std::optional<Outgrown> outgrows(const State& state, const Line& line, const Option& option,
                                 Nodes nodes);

// Works out again which of a line's options are too big for what is in service.
void measure_options(const State& state, Line& line);

// How many workers of this need the shapes would hold if they were empty, up to `most`.
int workers_in(const PoolState& pool, Nodes nodes, const Need& need, int most);

// The first limit that starting with `charge` more would pass, or a window that is closed.
std::optional<Hold> over_limit(const State& state, const Line& line, const Resources& charge);

inline std::optional<Hold> barred(const State& state, const Line& line, const Option& option) {
  if (option.too_big) return Hold{Rule::too_big};
  return over_limit(state, line, option.charge);
}

// The account that new work of this charge would be booked to. None for Spot.
inline int account_for(const PoolState& pool, const Books& books, const Traits& ask,
                       const Resources& charge) {
  if (ask.tier != Tier::quota) return ask.tier == Tier::spot ? none : pool.on_demand;
  const int kept = ask.workspace ? pool.backlogs[ask.group].workspace_account : none;
  return kept != none && books[kept].within_min(charge) ? kept : ask.group;
}

}  // namespace tenure::scheduler
