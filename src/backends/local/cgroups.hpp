#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backends/backend.hpp"
#include "backends/launch.hpp"
#include "backends/local/system.hpp"

namespace tenure::backends {

// The server's own cgroup in one hierarchy. Work gets cgroups beneath it.
struct Hierarchy {
  fs::path folder;
  bool unified = false;                  // cgroup v2
  std::vector<std::string> controllers;  // of "cpu", "memory" and "pids"

  friend bool operator==(const Hierarchy&, const Hierarchy&) = default;
};

// Reads the text of /proc/self/mountinfo and /proc/self/cgroup. Version 1, version 2 and a mix of
// both are all in use. The unified hierarchy is given no controllers yet.
std::vector<Hierarchy> locate_hierarchies(std::string_view mountinfo, std::string_view membership);

// Keeps those that this process can write to, and turns on the unified one's controllers. That
// moves the process to a leaf, as version 2 keeps processes out of inner cgroups.
std::vector<Hierarchy> claim_hierarchies(std::vector<Hierarchy> located);

// Both of those, for this process. Its children then find the same ones claimed.
Result<std::vector<Hierarchy>> claim_own_hierarchies();

std::vector<Unenforced> unenforced_by(const std::vector<Hierarchy>& claimed);

// One worker's cgroup is a folder in each hierarchy.
using Cgroup = std::vector<fs::path>;

Cgroup name_cgroup(const std::vector<Hierarchy>& hierarchies, const std::string& name);
Result<> make_cgroup(const std::vector<Hierarchy>& hierarchies, const std::string& name,
                     const Worker& limits);

// Moves the calling process in.
Result<> join_cgroup(const Cgroup& cgroup);

bool ran_out_of_memory(const Cgroup& cgroup);

// Kills whatever is inside and removes the cgroup. False while a process is left: call it again.
bool remove_cgroup(const Cgroup& cgroup);

}  // namespace tenure::backends
