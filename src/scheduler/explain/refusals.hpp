#pragma once

// Why a request is too big: for the site as it is built, or for what is in service today.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Refuses what could not start even on an empty pool with every node up and every loan on offer.
// The message has the limit, both numbers and what would help.
Result<> check_possible(const State& state, const Line& line);

// Why an option is `too_big`.
std::string why_too_big(const State& state, const Line& line, const Option& option);

// `the Max of group vision in pool main`.
std::string name_of(const State& state, const Line& line, const Meter& meter);

// `2 workers, each with 8 GPUs and 16 CPUs`.
std::string shape_in_words(const Ask& ask);

}  // namespace tenure::scheduler
