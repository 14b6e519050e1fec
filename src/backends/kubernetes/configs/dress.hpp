#pragma once

#include "backends/cluster.hpp"
#include "backends/kubernetes/configs/manifest.hpp"
#include "backends/kubernetes/settings.hpp"

namespace tenure::backends::kubernetes {

// A deployment's objects as they go to the cluster. Each of its pods has the scheduling gate, its
// deployer's identity, fixed amounts of CPU and memory, and the real names of its claim and
// volumes.
Result<std::vector<Item>> dressed(const Deployed& deployment, const Settings& settings,
                                  const std::string& space, Array pull_secrets);

}  // namespace tenure::backends::kubernetes
