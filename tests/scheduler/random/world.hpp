#pragma once

// One seed's run: a random site, a busy phase of inputs and faults, and a quiet phase.

#include <cstdint>
#include <map>
#include <string>

namespace tenure::scheduler::testing {

// How often each thing happened, to show that the runs reach every rule.
using Tally = std::map<std::string, std::int64_t, std::less<>>;

// Returns a digest of all decisions. Throws `Broken`. With `narrate`, it prints every step.
std::uint64_t run_seed(std::uint64_t seed, Tally& tally, bool narrate);

}  // namespace tenure::scheduler::testing
