#include "backends/local/inside/files.hpp"

#include "backends/local/inside/command.hpp"
#include "backends/local/inside/srun.hpp"
#include "backends/local/inside/tools.hpp"
#include "backends/local/network/addresses.hpp"
#include "backends/variables.hpp"

namespace tenure::backends {
namespace {

std::string hosts_of(const Assignment& assignment) {
  const WorkloadId id = assignment.id.workload;
  const bool own = assignment.host.own_networks;
  std::string lines =
      fmt::format("{} {}\n", own ? network::machine_address : "127.0.0.1", network::machine_name);
  for (int rank = 0; rank < std::ssize(assignment.launch.workers); ++rank) {
    lines +=
        fmt::format("{} {}\n", own ? network::address_of(id) : "127.0.0.1", worker_name(id, rank));
  }
  return lines;
}

}  // namespace

std::vector<MadeFile> files_for(const Assignment& assignment, const Account& account) {
  std::vector<MadeFile> files;
  const auto amend = [&](const char* name, const auto& change) {
    std::error_code missing;
    const fs::path path = fs::canonical(name, missing);
    const Result<std::string> old = read_file(path);
    if (!old) return;
    if (std::string text = change(*old); text != *old) files.push_back({path, std::move(text)});
  };
  using Text = const std::string&;
  amend("/etc/passwd", [&](Text old) { return users_of(account) + old; });
  amend("/etc/group", [&](Text old) { return groups_of(account) + old; });
  amend("/etc/hosts", [&](Text old) { return old + "\n" + hosts_of(assignment); });
  // A login shell, as in `#!/bin/bash -l`, sets its PATH afresh.
  amend("/etc/profile", [](Text old) { return old + "\nPATH=" + tools_folder + ":$PATH\n"; });
  if (assignment.host.own_networks) amend("/etc/resolv.conf", network::resolver_settings_for_work);

  const Toolkit kit{program_inside, "/usr/bin", ssh_server, "/usr/lib/openssh/sftp-server"};
  for (auto& [name, script] :
       tools_for(kit, worker_names(assignment.id.workload, assignment.launch))) {
    files.push_back({fs::path(tools_folder) / name, std::move(script), true});
  }
  return files;
}

}  // namespace tenure::backends
