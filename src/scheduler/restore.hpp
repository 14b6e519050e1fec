#pragma once

// Builds a scheduler's state from its records. A start, a restart and a change of site all do so.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Of each Work it reads only `id`, `request`, `next`, `progress` and `changed`. `before` is the
// state under the site that this one replaces, if there was one.
Result<State> restore(Site site, const Memory& memory, std::vector<Work> live, const State* before);

Memory memory_of(const State& state);

}  // namespace tenure::scheduler
