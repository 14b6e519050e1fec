#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backends/local/cards.hpp"
#include "backends/local/cgroups.hpp"

namespace tenure::backends {

// What the launcher learns before it serves anyone. No request can change it.
struct Host {
  fs::path data;  // without links
  std::uint32_t first_uid = 0;
  Bytes log_limit;
  fs::path device_folder;
  std::vector<Device> devices;
  fs::path mps_program;  // empty if MPS is not to be used
  std::vector<Hierarchy> hierarchies;
  std::string cgroup_prefix;  // keeps two servers on one machine apart
  bool own_networks = false;  // each attempt has one; else work shares the machine's
  bool maps_ids = true;       // a pod may not, so its volumes are opened to all who mount them
};

}  // namespace tenure::backends
