#pragma once

#include "backends/kubernetes/survey.hpp"
#include "backends/launch.hpp"

namespace tenure::backends::kubernetes {

// What a pod calls its claim, and its containers refer to.
inline constexpr const char* claim_in_pod = "gpu";

std::string claim_name_of(ClaimId claim);

// The devices that the scheduler chose for a worker. Refused if its node no longer has them.
Result<std::vector<Device>> devices_of(const Worker& worker, const std::optional<Host>& host);

// The spec of a ResourceClaim that only these devices can meet, for the worker's share of each.
Object claim_spec(const Worker& worker, const std::vector<Device>& devices);

// Gives the claim of this name to a pod's containers, but not to its init containers.
void use_claim(Object& spec, const std::string& name);

std::optional<ShareLimit> share_limit_of(const Worker& worker, const std::vector<Device>& devices);

}  // namespace tenure::backends::kubernetes
