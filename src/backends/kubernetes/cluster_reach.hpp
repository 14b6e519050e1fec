#pragma once

#include "backends/kubernetes/runs.hpp"

namespace tenure::backends::kubernetes {

std::unique_ptr<Reach> make_cluster_reach(const Runs& runs, const Doors& doors,
                                          Namespaces& namespaces);

}  // namespace tenure::backends::kubernetes
