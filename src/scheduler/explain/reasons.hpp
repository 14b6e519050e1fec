#pragma once

// Puts a verdict into words. Nothing here decides anything.

#include "scheduler/rules/admission.hpp"

namespace tenure::scheduler {

// The verdict's rule, with a lack of room traced to a reservation or maintenance where it can be.
Rule rule_of(State& state, const Verdict& verdict);

// Whole sentences, with the numbers. Requires that something holds it.
std::string reason_for(State& state, const Verdict& verdict);

}  // namespace tenure::scheduler
