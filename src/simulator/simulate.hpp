#pragma once

#include "simulator/history.hpp"
#include "simulator/scenario.hpp"

namespace tenure::simulator {

// Plays a scenario to the scheduler on a virtual clock, and tells `log` what happens, in order.
// Within a second come ends, then events, then arrivals, then scheduling.
//
// It always returns. The only error is a scheduler that never settles within one second.
Result<History> simulate(const Scenario& scenario, const Log& log = {});

}  // namespace tenure::simulator
