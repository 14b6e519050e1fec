#pragma once

// Which of a pool's devices a request may use, and what each would charge it.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// At least one option, lowest charge first, or why the request is not allowed.
Result<std::vector<Option>> options_for(const Catalog& catalog, const Fleet& fleet, const Ask& ask);

}  // namespace tenure::scheduler
