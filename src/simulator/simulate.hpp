#pragma once

#include "scheduler/scheduler.hpp"
#include "simulator/history.hpp"
#include "simulator/scenario.hpp"

namespace tenure::simulator {

// Is shown the scheduler at the end of each second in which anything happened, and how many of the
// jobs have come.
using Watch = std::function<void(const scheduler::Scheduler&, std::size_t arrived)>;

// Plays a scenario to the scheduler on a virtual clock, and tells `log` what happens, in order.
// Within a second come ends, then events, then arrivals, then scheduling.
//
// It always returns. The only error is a scheduler that never settles within one second.
Result<History> simulate(const Scenario& scenario, const Log& log = {}, const Watch& watch = {});

}  // namespace tenure::simulator
