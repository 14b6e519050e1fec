#pragma once

#include <thread>

#include "backends/cluster.hpp"
#include "platform/context.hpp"

namespace tenure::platform {

// On a thread of its own, tells the cluster what should exist whenever that may have changed, and
// minds the gate of deployments' pods. On one machine it does nothing.
class Steward {
 public:
  Steward(Platform& platform, const backends::Backend& backend);

 private:
  void run(const std::stop_token& stop);
  Result<> arrange();
  Result<> mind_gate(const std::vector<backends::DeployedPod>& pods);

  Platform& platform_;
  backends::Cluster* const cluster_;
  std::jthread thread_;
};

}  // namespace tenure::platform
