#include "backends/local/cgroups.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "base/text.hpp"

namespace tenure::backends {
namespace {

using Words = std::vector<std::string>;

constexpr std::int64_t cpu_period_us = 100'000;
constexpr std::int64_t least_cpu_quota_us = 1'000;  // the kernel's own floor
constexpr int most_threads = 16'384;                // so that a fork bomb stays the job's problem
constexpr std::string_view server_leaf = "tenure-server";

Words pieces(std::string_view text, char separator) {
  const auto views = split(text, separator);
  return {views.begin(), views.end()};
}

// The words of a file, or none if it cannot be read.
Words words_of(const fs::path& file) {
  Words words;
  std::istringstream stream(read_file(file).value_or(""));
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

bool has(const Words& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

Words useful(Words controllers) {
  std::erase_if(controllers, [](auto& name) { return !has({"cpu", "memory", "pids"}, name); });
  return controllers;
}

bool can_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

Result<Words> enable_controllers(const fs::path& folder) {
  Words controllers = useful(words_of(folder / "cgroup.controllers"));
  if (controllers == useful(words_of(folder / "cgroup.subtree_control"))) return controllers;

  const bool is_root = !fs::exists(folder / "cgroup.type");
  if (!is_root) {
    Words others = words_of(folder / "cgroup.procs");
    std::erase(others, std::to_string(getpid()));
    if (!others.empty()) return fail(Fault::conflict, "Other processes share the cgroup.");
    mkdir((folder / server_leaf).c_str(), 0755);
    TRY(join_cgroup({folder / server_leaf}));
  }
  std::string change;
  for (const auto& controller : controllers) change += "+" + controller + " ";
  TRY(write_setting(folder / "cgroup.subtree_control", change));
  return controllers;
}

Result<> limit_memory(const fs::path& folder, bool unified, Bytes memory) {
  const std::string bytes = std::to_string(memory.value);
  TRY(write_setting(folder / (unified ? "memory.max" : "memory.limit_in_bytes"), bytes));
  // Otherwise the work would swap instead of stopping. The file is there only if swap is counted.
  const fs::path swap = folder / (unified ? "memory.swap.max" : "memory.memsw.limit_in_bytes");
  return fs::exists(swap) ? write_setting(swap, unified ? "0" : bytes) : Result<>{};
}

Result<> limit_cpu(const fs::path& folder, bool unified, MilliCpu cpus) {
  const auto quota = std::max(least_cpu_quota_us, cpus.value * cpu_period_us / one_cpu.value);
  if (unified) return write_setting(folder / "cpu.max", fmt::format("{} {}", quota, cpu_period_us));
  TRY(write_setting(folder / "cpu.cfs_period_us", std::to_string(cpu_period_us)));
  // Version 1 refuses a quota above that of a parent, whose tighter one then holds.
  std::ignore = write_setting(folder / "cpu.cfs_quota_us", std::to_string(quota));
  return {};
}

}  // namespace

std::vector<Hierarchy> locate_hierarchies(std::string_view mountinfo, std::string_view membership) {
  std::vector<Hierarchy> located;
  for (const auto& line : split(membership, '\n')) {
    // NUMBER:CONTROLLERS:PATH, where only the unified hierarchy has no controllers.
    const auto first = line.find(':') + 1;
    const auto second = line.find(':', first);
    const bool unified = first == second;
    const Words controllers = useful(pieces(line.substr(first, second - first), ','));
    if (!unified && controllers.empty()) continue;
    fs::path own = line.substr(second + 1);
    if (own.filename() == server_leaf) own = own.parent_path();

    for (const auto& mount : split(mountinfo, '\n')) {
      // ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS
      const Words fields = pieces(mount, ' ');
      if (fields.size() < 10 || !is_within(own, fields[3])) continue;
      if (fields[fields.size() - 3] != (unified ? "cgroup2" : "cgroup")) continue;
      if (!unified && !has(pieces(fields.back(), ','), controllers.front())) continue;
      fs::path folder = fields[4];
      if (own != fields[3]) folder /= own.lexically_relative(fields[3]);
      located.push_back({folder, unified, controllers});
      break;
    }
  }
  return located;
}

std::vector<Hierarchy> claim_hierarchies(std::vector<Hierarchy> located) {
  std::erase_if(located, [](const Hierarchy& hierarchy) {
    return !can_write(hierarchy.folder) || !can_write(hierarchy.folder / "cgroup.procs");
  });
  for (auto& [folder, unified, controllers] : located) {
    if (unified) controllers = enable_controllers(folder).value_or(Words{});
  }
  return located;
}

Result<std::vector<Hierarchy>> claim_own_hierarchies() {
  return claim_hierarchies(locate_hierarchies(TRY(read_file("/proc/self/mountinfo")),
                                              read_file("/proc/self/cgroup").value_or("")));
}

std::vector<Unenforced> unenforced_by(const std::vector<Hierarchy>& claimed) {
  std::vector<Unenforced> limits;
  for (const std::string name : {"cpu", "memory"}) {
    if (std::ranges::any_of(claimed, [&](auto& one) { return has(one.controllers, name); })) {
      continue;
    }
    limits.push_back(
        {name, fmt::format("Work can use more {0} than it asked for: the server has no cgroup of "
                           "its own with the {0} controller. Under systemd, start it with "
                           "`systemd-run {1}--scope -p Delegate=yes tenure serve`.",
                           name, geteuid() == 0 ? "" : "--user ")});
  }
  return limits;
}

Cgroup name_cgroup(const std::vector<Hierarchy>& hierarchies, const std::string& name) {
  Cgroup cgroup;
  for (const auto& hierarchy : hierarchies) cgroup.push_back(hierarchy.folder / name);
  return cgroup;
}

Result<> make_cgroup(const std::vector<Hierarchy>& hierarchies, const std::string& name,
                     const Worker& limits) {
  for (const auto& [parent, unified, controllers] : hierarchies) {
    const fs::path folder = parent / name;
    if (mkdir(folder.c_str(), 0755) < 0 && errno != EEXIST) {
      return cannot("make the cgroup", folder.native());
    }
    if (limits.memory && has(controllers, "memory")) {
      TRY(limit_memory(folder, unified, limits.memory));
    }
    if (limits.cpus && has(controllers, "cpu")) TRY(limit_cpu(folder, unified, limits.cpus));
    if (has(controllers, "pids")) {
      TRY(write_setting(folder / "pids.max", std::to_string(most_threads)));
    }
  }
  return {};
}

Result<> join_cgroup(const Cgroup& cgroup) {
  for (const auto& folder : cgroup) TRY(write_setting(folder / "cgroup.procs", "0"));
  return {};
}

bool ran_out_of_memory(const Cgroup& cgroup) {
  for (const auto& folder : cgroup) {
    for (const char* file : {"memory.events", "memory.oom_control"}) {
      const Words words = words_of(folder / file);
      for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
        if (words[at] == "oom_kill" && words[at + 1] != "0") return true;
      }
    }
  }
  return false;
}

bool remove_cgroup(const Cgroup& cgroup) {
  bool removed = true;
  for (const auto& folder : cgroup) {
    if (rmdir(folder.c_str()) == 0 || errno != EBUSY) continue;
    removed = false;
    if (write_setting(folder / "cgroup.kill", "1")) continue;
    for (const auto& word : words_of(folder / "cgroup.procs")) {
      // A process of another PID namespace is listed as 0, which `kill` takes to mean our group.
      if (const int pid = std::stoi(word); pid > 0) kill(pid, SIGKILL);
    }
  }
  return removed;
}

}  // namespace tenure::backends
