#pragma once

#include "backends/cluster.hpp"
#include "backends/kubernetes/client.hpp"

namespace tenure::backends::kubernetes {

// Gives each queue a Volcano `Queue`, and deletes those of queues that are no more. Where Volcano
// is not installed, it does nothing.
Result<> mirror_queues(const Client& client, const std::string& site,
                       const std::vector<QueueTerms>& queues);

}  // namespace tenure::backends::kubernetes
