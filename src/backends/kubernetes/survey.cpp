#include "backends/kubernetes/survey.hpp"

#include <cstring>

#include "backends/kubernetes/pods.hpp"
#include "base/contains.hpp"
#include "base/quantity.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr std::int64_t most_plugin_cards = 1024;

// A driver may put its own name before that of an attribute or a capacity.
const Json& named(const Json& device, std::string_view list, const DriverProfile& profile,
                  const std::string& name) {
  const Object& all = fields_at(device, list);
  const Json* found = all.if_contains(name);
  if (found == nullptr) found = all.if_contains(profile.driver + "/" + name);
  return found != nullptr ? *found : at(device, "/none");
}

std::optional<Device> read_device(const Json& object, const DriverProfile& profile) {
  const auto attribute = [&](const std::string& name) {
    return text_at(named(object, "/attributes", profile, name), "/string");
  };
  const auto capacity = [&](const std::string& name) {
    return text_at(named(object, "/capacity", profile, name), "/value");
  };
  if (profile.type && attribute("type") != profile.type) return std::nullopt;
  Device device{{.model = attribute(profile.model),
                 .memory = bytes_in(capacity(profile.memory)).value_or(Bytes::unlimited()),
                 .uuid = attribute(profile.identity),
                 .device_class = profile.device_class,
                 .withheld = !items_at(object, "/taints").empty()}};
  if (device.uuid.empty()) return std::nullopt;
  device.selector = fmt::format("device.attributes[{}][{}] == {}", to_json_text(profile.driver),
                                to_json_text(profile.identity), to_json_text(device.uuid));
  device.divisible = profile.share && is_true_at(object, "/allowMultipleAllocations") &&
                     !capacity(*profile.share).empty() && device.memory != Bytes::unlimited();
  if (device.divisible) {
    device.share_capacity = profile.share.value_or("");
    device.memory_capacity = profile.memory;
  }
  if (profile.mig_profile) {
    const std::string shape = attribute(*profile.mig_profile);
    const std::int64_t slices = parse_integer(shape.substr(0, shape.find('g'))).value_or(1);
    device.model += " MIG " + shape;
    device.size = std::clamp(one_gpu.scaled(slices, profile.mig_slices), MilliGpu{1}, one_gpu);
  }
  return device;
}

std::vector<Device> published(const Evidence& evidence) {
  std::map<std::string, std::int64_t> newest;
  for (const Slice* slice : evidence.slices) {
    newest[slice->pool] = std::max(newest[slice->pool], slice->generation);
  }
  std::vector<Device> devices;
  for (const Slice* slice : evidence.slices) {
    if (slice->generation != newest[slice->pool]) continue;
    devices.insert(devices.end(), slice->devices.begin(), slice->devices.end());
  }
  std::ranges::sort(devices, [](const Device& left, const Device& right) {
    return strverscmp(left.key.c_str(), right.key.c_str()) < 0;
  });
  for (Device& device : devices) device.withheld |= evidence.claimed->contains(device.key);
  return devices;
}

// The plugin does not say which cards others have, so any that Tenure's work has not will do.
std::vector<Device> of_plugin(const Evidence& evidence) {
  const Node& node = evidence.node;
  const std::int64_t count = std::min(node.capacity.gpus.value / one_gpu.value, most_plugin_cards);
  std::vector<Device> devices(count, Device{node.plugin_card});
  MilliGpu unusable = node.capacity.gpus - node.allocatable.gpus + evidence.taken.gpus;
  for (auto index = static_cast<int>(count); index-- > 0 && unusable > MilliGpu{};) {
    if (evidence.busy.contains(index)) continue;
    devices[index].withheld = true;
    unusable -= one_gpu;
  }
  return devices;
}

std::vector<Device> in_their_places(std::vector<Device> present, std::vector<Device> places,
                                    const std::set<int>& busy) {
  std::vector<bool> filled(places.size());
  std::erase_if(present, [&](const Device& device) {
    const auto place = std::ranges::find(places, device.uuid, &Device::uuid);
    if (place == places.end() || device.uuid.empty()) return false;
    filled[place - places.begin()] = true;
    *place = device;
    return true;
  });
  auto next = present.begin();
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (filled[index]) continue;
    places[index].withheld = true;
    if (next == present.end()) continue;
    places[index] = *next++;
    filled[index] = true;
  }
  // With no card at all, the driver is most likely starting again.
  while (contains(filled, true) && !filled.back() &&
         !busy.contains(static_cast<int>(places.size()) - 1)) {
    places.pop_back();
    filled.pop_back();
  }
  places.insert(places.end(), next, present.end());
  return places;
}

}  // namespace

Node read_node(const Json& object, const Settings& settings) {
  const std::int64_t mebibytes =
      parse_integer(label_of(object, "nvidia.com/gpu.memory")).value_or(0);
  Node node{.name = text_at(object, "/metadata/name"),
            .pool = label_of(object, labels::pool),
            .capacity = amounts_in(fields_at(object, "/status/capacity")),
            .allocatable = amounts_in(fields_at(object, "/status/allocatable")),
            .plugin_card = {.model = label_of(object, "nvidia.com/gpu.product"),
                            .memory = mebibytes > 0 ? Bytes{mebibytes << 20} : Bytes::unlimited(),
                            .divisible = false},
            .most_pods = parse_integer(text_at(object, "/status/allocatable/pods")).value_or(0),
            .unschedulable = is_true_at(object, "/spec/unschedulable"),
            .unready_since = time_at(object, "/metadata/creationTimestamp")};
  for (const Json& taint : items_at(object, "/spec/taints")) {
    const std::string key = text_at(taint, "/key");
    if (text_at(taint, "/effect") == "PreferNoSchedule" || contains(settings.tolerate, key))
      continue;
    node.unschedulable = true;
    node.is_control_plane |= key == "node-role.kubernetes.io/control-plane";
  }
  for (const Json& condition : items_at(object, "/status/conditions")) {
    if (text_at(condition, "/type") != "Ready") continue;
    node.unready_since = time_at(condition, "/lastTransitionTime").value_or(Time{});
    if (text_at(condition, "/status") == "True") node.unready_since.reset();
  }
  return node;
}

Slice read_slice(const Json& object, const Settings& settings) {
  const std::string driver = text_at(object, "/spec/driver");
  const std::string pool = text_at(object, "/spec/pool/name");
  Slice slice{text_at(object, "/spec/nodeName"), device_key(driver, pool, ""),
              number_at(object, "/spec/pool/generation")};
  for (const Json& each : items_at(object, "/spec/devices")) {
    for (const DriverProfile& profile : settings.drivers) {
      std::optional<Device> device =
          profile.driver == driver ? read_device(each, profile) : std::nullopt;
      if (!device) continue;
      device->key = device_key(driver, pool, text_at(each, "/name"));
      slice.devices.push_back(*std::move(device));
      break;
    }
  }
  return slice;
}

Host survey(const Evidence& evidence, const std::vector<Device>& before, Time lost_before) {
  const Node& node = evidence.node;
  std::vector<Device> present = published(evidence);
  if (present.empty()) present = of_plugin(evidence);
  const Resources room = excess(node.allocatable, evidence.taken);
  return {
      .pool = node.pool,
      .cpus = room.cpus,
      .memory = room.memory,
      .devices = in_their_places(std::move(present), before, evidence.busy),
      .down = node.unready_since && *node.unready_since <= lost_before,
      .unschedulable = node.unschedulable || node.unready_since.has_value() || evidence.is_full};
}

}  // namespace tenure::backends::kubernetes
