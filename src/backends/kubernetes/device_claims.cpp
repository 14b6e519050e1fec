#include "backends/kubernetes/device_claims.hpp"

namespace tenure::backends::kubernetes {
namespace {

// Both are rounded down, so that all that the scheduler fits on a card fits by the driver's count.
// A driver holds work to the memory that it claims, so an elastic share claims its part of the
// card.
Object share_of(const Worker& worker, const Device& device) {
  const MilliGpu share = std::min(worker.gpus, one_gpu);
  const Bytes memory =
      worker.gpu_memory ? worker.gpu_memory : device.memory.scaled(share.value, one_gpu.value);
  const auto at_least_one = [](std::int64_t count) { return std::max<std::int64_t>(count, 1); };
  return {{device.share_capacity, std::to_string(at_least_one(share.value / 10))},
          {device.memory_capacity, fmt::format("{}Mi", at_least_one(memory.value >> 20))}};
}

}  // namespace

std::string claim_name_of(ClaimId claim) { return fmt::format("{}claim-{}", own_prefix, claim); }

Result<std::vector<Device>> devices_of(const Worker& worker, const std::optional<Host>& host) {
  if (!host) return fail(Fault::conflict, "Node {} is no longer in the cluster.", worker.node);
  std::vector<Device> devices;
  for (const int card : worker.cards) {
    if (card >= std::ssize(host->devices)) {
      return fail(Fault::conflict, "Node {} no longer has a card {}.", worker.node, card);
    }
    devices.push_back(host->devices[card]);
  }
  return devices;
}

Object claim_spec(const Worker& worker, const std::vector<Device>& devices) {
  Array requests;
  for (const Device& device : devices) {
    Object exactly{{"deviceClassName", device.device_class},
                   {"selectors", Array{Object{{"cel", Object{{"expression", device.selector}}}}}}};
    if (device.divisible) exactly["capacity"] = Object{{"requests", share_of(worker, device)}};
    requests.push_back(
        Object{{"name", fmt::format("gpu-{}", requests.size())}, {"exactly", std::move(exactly)}});
  }
  return {{"devices", Object{{"requests", std::move(requests)}}}};
}

void use_claim(Object& spec, const std::string& name) {
  spec["resourceClaims"] = Array{Object{{"name", claim_in_pod}, {"resourceClaimName", name}}};
  for (Json& container : array_in(spec, "containers")) {
    object_in(container.as_object(), "resources")["claims"] = Array{Object{{"name", claim_in_pod}}};
  }
}

std::optional<ShareLimit> share_limit_of(const Worker& worker, const std::vector<Device>& devices) {
  if (devices.empty()) return std::nullopt;
  if (devices.front().size < one_gpu) return ShareLimit::mig;
  return worker.gpus < one_gpu || worker.gpu_memory ? std::optional(ShareLimit::driver)
                                                    : std::nullopt;
}

}  // namespace tenure::backends::kubernetes
