#pragma once

#include <map>

#include "backends/kubernetes/pods.hpp"

namespace tenure::backends::kubernetes {

// How an attempt ends, once its pods have settled that; some of them may still be running. `pods`
// are by rank, as they were last seen.
std::optional<Outcome> verdict_on(const Attempt& attempt, const std::map<int, Pod>& pods);

}  // namespace tenure::backends::kubernetes
