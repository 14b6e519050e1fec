#pragma once

// Chooses the nodes of a pool's one reservation.

#include "scheduler/rules/admission.hpp"

namespace tenure::scheduler {

// Reserves the nodes that will clear soonest for this work, or keeps those that it has, and works
// out when they will have cleared. False when no nodes would do.
bool renew_reservation(State& state, PoolState& pool, const Verdict& holder);

}  // namespace tenure::scheduler
