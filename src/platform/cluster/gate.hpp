#pragma once

// Which of deployments' pods are let through their scheduling gate. Each gets a workload, so the
// scheduler judges it as it does any other, and the backend lifts the gate when that starts.

#include "backends/cluster.hpp"
#include "platform/cluster/admissions.hpp"
#include "platform/context.hpp"

namespace tenure::platform {

struct GateStep {
  enum class Verb : std::uint8_t {
    heed_end,  // of `workload`
    cancel,    // `workload`, for which nothing is left to do
    free,      // `workload`, a claim's that no pod is using, if no pod can come to its node
    hold,      // the claim of `pod`
    admit,     // `pod`
  };

  Verb verb = Verb::heed_end;
  Admitted workload;
  backends::DeployedPod pod;
};

// What is due. The steps do not depend on each other.
Result<std::vector<GateStep>> gate_steps(const Transaction& transaction,
                                         const std::vector<backends::DeployedPod>& pods);

// A refusal is for `set_back`.
Result<> take_gate_step(const Write& write, const GateStep& step);

// Lets none of a deployment's pods in for a while, which grows with each setback in a row.
Result<> set_back(const Write& write, std::int64_t deployment, const std::string& why);

}  // namespace tenure::platform
