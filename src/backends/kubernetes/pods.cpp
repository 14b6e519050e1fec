#include "backends/kubernetes/pods.hpp"

#include "base/quantity.hpp"

namespace tenure::backends::kubernetes {
namespace {

std::optional<std::int64_t> number_in_label(const Json& object, std::string_view label) {
  const std::string text = label_of(object, label);
  return text.empty() ? std::nullopt : std::optional(parse_integer(text).value_or(0));
}

// As the scheduler counts it: init containers run one by one, but sidecars stay.
Resources demand_of(const Json& spec) {
  const auto requests = [](const Json& container) {
    return amounts_in(fields_at(container, "/resources/requests"));
  };
  Resources lasting;
  Resources peak;
  for (const Json& container : items_at(spec, "/initContainers")) {
    peak = most(peak, lasting + requests(container));
    if (text_at(container, "/restartPolicy") == "Always") lasting += requests(container);
  }
  for (const Json& container : items_at(spec, "/containers")) lasting += requests(container);
  return most(most(peak, lasting), requests(spec)) + amounts_in(fields_at(spec, "/overhead"));
}

Container read_container(const Json& status, bool is_init) {
  Container container{.name = text_at(status, "/name"),
                      .is_init = is_init,
                      .running_since = time_at(status, "/state/running/startedAt"),
                      .waits_for = text_at(status, "/state/waiting/reason"),
                      .waiting_message = text_at(status, "/state/waiting/message"),
                      .restarts = static_cast<int>(number_at(status, "/restartCount"))};
  container.is_running = container.running_since.has_value();
  for (const char* pointer : {"/lastState/terminated", "/state/terminated"}) {
    const Json& end = at(status, pointer);
    if (end.is_null()) continue;
    container.exit = {static_cast<int>(number_at(end, "/exitCode")), text_at(end, "/reason"),
                      text_at(end, "/message"), time_at(end, "/finishedAt").value_or(Time{})};
    // One that could not start has 1970 here.
    const std::optional<Time> began = time_at(end, "/startedAt");
    if (!container.running_since && began > Time{}) container.running_since = began;
  }
  container.has_run = container.running_since.has_value();
  return container;
}

DeployedPod as_deployed(const Json& object, const Pod& pod, std::int64_t deployment) {
  DeployedPod deployed{{pod.name, pod.uid}, deployment, number_in_label(object, labels::claim)};
  deployed.gated = !items_at(object, "/spec/schedulingGates").empty();
  deployed.pattern = annotation_of(object, labels::pattern);
  deployed.cpus = pod.demand.cpus;
  deployed.memory = pod.demand.memory;
  deployed.image = text_at(object, "/spec/containers/0/image");
  for (const Json& volume : items_at(object, "/spec/volumes")) {
    const std::string claim = text_at(volume, "/persistentVolumeClaim/claimName");
    if (claim.starts_with(own_prefix)) deployed.volumes.push_back(claim.substr(own_prefix.size()));
  }
  return deployed;
}

void read_status(const Json& status, Pod& pod) {
  pod.address = text_at(status, "/podIP");
  const std::string phase = text_at(status, "/phase");
  pod.is_over = phase == "Succeeded" || phase == "Failed";
  pod.reason = text_at(status, "/reason");
  pod.message = text_at(status, "/message");
  for (const Json& condition : items_at(status, "/conditions")) {
    const std::string type = text_at(condition, "/type");
    pod.is_disrupted |= type == "DisruptionTarget" && text_at(condition, "/status") == "True";
    const std::string reason = text_at(condition, "/reason");
    if (type == "PodScheduled" && (reason == "Unschedulable" || reason == "SchedulerError")) {
      pod.unschedulable = text_at(condition, "/message");
    }
  }
  for (const Json& each : items_at(status, "/initContainerStatuses")) {
    pod.containers.push_back(read_container(each, true));
  }
  for (const Json& each : items_at(status, "/containerStatuses")) {
    pod.containers.push_back(read_container(each, false));
  }
}

}  // namespace

std::optional<Time> Pod::started() const {
  std::optional<Time> last;
  for (const Container& container : containers) {
    if (container.is_init) continue;
    if (!container.has_run) return std::nullopt;
    last = std::max(last, container.running_since);
  }
  return last;
}

Pod read_pod(const Json& object) {
  Pod pod{.uid = text_at(object, "/metadata/uid"),
          .version = text_at(object, "/metadata/resourceVersion"),
          .space = text_at(object, "/metadata/namespace"),
          .name = text_at(object, "/metadata/name"),
          .node = text_at(object, "/spec/nodeName"),
          .created = time_at(object, "/metadata/creationTimestamp").value_or(Time{}),
          .site = label_of(object, labels::site),
          .attempt = attempt_in(label_of(object, labels::attempt)),
          .rank = static_cast<int>(number_in_label(object, labels::rank).value_or(0)),
          .is_porter = label_of(object, labels::role) == "porter",
          .knows_peers = !annotation_of(object, labels::peers).empty(),
          .demand = demand_of(at(object, "/spec")),
          .deleted_by = time_at(object, "/metadata/deletionTimestamp")};
  pod.deleted_at = pod.deleted_by.value_or(Time{}) -
                   Duration{number_at(object, "/metadata/deletionGracePeriodSeconds")};
  if (const auto deployment = number_in_label(object, labels::deployment)) {
    pod.deployed = as_deployed(object, pod, *deployment);
  }
  read_status(at(object, "/status"), pod);
  return pod;
}

DeviceClaim read_claim(const Json& object) {
  DeviceClaim claim{.space = text_at(object, "/metadata/namespace"),
                    .name = text_at(object, "/metadata/name"),
                    .site = label_of(object, labels::site),
                    .attempt = attempt_in(label_of(object, labels::attempt)),
                    .is_deleted = !at(object, "/metadata/deletionTimestamp").is_null()};
  for (const Json& result : items_at(object, "/status/allocation/devices/results")) {
    if (is_true_at(result, "/adminAccess")) continue;  // as of a monitor, which takes nothing
    claim.devices.push_back(device_key(text_at(result, "/driver"), text_at(result, "/pool"),
                                       text_at(result, "/device")));
  }
  return claim;
}

std::string device_key(std::string_view driver, std::string_view pool, std::string_view device) {
  return fmt::format("{}/{}/{}", driver, pool, device);
}

Resources amounts_in(const Object& list) {
  const auto read = [&]<class Amount>(std::string_view name,
                                      Result<Amount> (*parse)(std::string_view)) {
    const Json* value = list.if_contains(name);
    return value != nullptr ? parse(text_at(*value, "")).value_or(Amount{}) : Amount{};
  };
  return {read(plugin_resource, parse_gpus), read("cpu", parse_cpus), read("memory", bytes_in)};
}

}  // namespace tenure::backends::kubernetes
