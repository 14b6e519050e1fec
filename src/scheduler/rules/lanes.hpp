#pragma once

// Serves a pool's two lanes. Each function is true when it started work or made a claim.

#include "scheduler/rules/admission.hpp"

namespace tenure::scheduler {

// Starts the work that was judged, or claims room for it, if either can be done.
bool serve(State& state, PoolState& pool, const Verdict& verdict);
// The same, by whichever of its options will do.
bool serve(State& state, PoolState& pool, const Applicant& applicant);

// Also finds the entries that hold up the rest.
bool serve_express_lane(State& state, PoolState& pool);

// It may stop early, when a start has changed who goes first; call it again until it is false.
bool serve_standard_lane(State& state, PoolState& pool);

}  // namespace tenure::scheduler
