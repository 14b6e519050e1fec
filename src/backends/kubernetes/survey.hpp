#pragma once

#include <set>

#include "backends/inventory.hpp"
#include "backends/kubernetes/objects.hpp"
#include "backends/kubernetes/settings.hpp"

// How nodes and ResourceSlices become machines and cards. Nothing here calls the cluster.
namespace tenure::backends::kubernetes {

struct Device : Card {
  std::string key;       // as `device_key` gives it; empty for one of the device plugin's
  std::string selector;  // in CEL, true of this device alone
  // The capacities by which a share is asked for, if it is divisible.
  std::string share_capacity;
  std::string memory_capacity;

  friend bool operator==(const Device&, const Device&) = default;
};

struct Node {
  std::string name;
  std::string pool;
  Resources capacity;     // its GPUs are the device plugin's
  Resources allocatable;  // likewise
  Card plugin_card;
  std::int64_t most_pods = 0;  // zero if it does not say
  bool is_control_plane = false;
  bool unschedulable = false;
  std::optional<Time> unready_since;

  friend bool operator==(const Node&, const Node&) = default;
};

struct Slice {
  std::string node;
  std::string pool;  // with its driver
  std::int64_t generation = 0;
  std::vector<Device> devices;  // those that some profile knows

  friend bool operator==(const Slice&, const Slice&) = default;
};

Node read_node(const Json& object, const Settings& settings);
Slice read_slice(const Json& object, const Settings& settings);

// A node, as it is offered.
struct Host {
  std::string pool;
  MilliCpu cpus;
  Bytes memory;
  std::vector<Device> devices;
  bool down = false;
  bool unschedulable = false;

  friend bool operator==(const Host&, const Host&) = default;
};

// What bears on one node.
struct Evidence {
  Node node;
  std::vector<const Slice*> slices;
  Resources taken;                         // by pods that are not Tenure's
  const std::set<std::string>* claimed{};  // the keys of devices that such pods have
  std::set<int> busy;                      // the cards of Tenure's attempts
  bool is_full = false;                    // it has as many pods as it takes
};

// A card keeps the index that it had `before`, since running work knows it by that. One that is
// missing is withheld until another takes its place, or it is last and has no work.
Host survey(const Evidence& evidence, const std::vector<Device>& before, Time lost_before);

}  // namespace tenure::backends::kubernetes
