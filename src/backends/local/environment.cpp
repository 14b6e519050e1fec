#include "backends/local/environment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/local/inside/command.hpp"
#include "backends/local/nvidia/mps.hpp"
#include "backends/variables.hpp"

namespace tenure::backends {

Result<> validate(const Launch& launch, const Host& host) {
  if (launch.command.empty()) return fail(Fault::invalid, "The command is empty.");
  if (launch.workers.empty()) return fail(Fault::invalid, "The work has no workers.");
  const auto has_nul = [](const std::string& text) { return text.contains('\0'); };
  if (std::ranges::any_of(launch.command, has_nul) || has_nul(launch.folder) ||
      has_nul(launch.identity.account)) {
    return fail(Fault::invalid, "The command, its folder or its account holds a NUL character.");
  }
  for (const auto& [name, value] : launch.environment) {
    if (name.empty() || name.contains('=') || has_nul(name) || has_nul(value)) {
      return fail(Fault::invalid, "The variable '{}' has a bad name, or a NUL character.", name);
    }
  }
  for (const auto& worker : launch.workers) {
    for (const int card : worker.cards) {
      if (card >= 0 && card < std::ssize(host.devices)) continue;
      return fail(Fault::invalid, "This machine has {} GPUs, and so no GPU {}.",
                  host.devices.size(), card);
    }
  }
  return {};
}

Command command_for(const Assignment& assignment, const Account& account, int rank,
                    int master_port) {
  const auto& [id, launch, host] = assignment;
  const Worker& worker = launch.workers[rank];
  std::map<std::string, std::string> own;
  if (!launch.environment.contains("PATH")) own["PATH"] = usual_path;
  std::vector<std::string> cuda_names;
  cuda_names.reserve(worker.cards.size());
  for (const int card : worker.cards) cuda_names.push_back(host.devices[card].cuda_name);
  own["CUDA_VISIBLE_DEVICES"] = fmt::to_string(fmt::join(cuda_names, ","));
  for (const auto& [name, value] : mps_variables(host, worker)) own[name] = value;
  if (launch.workers.size() > 1) {
    own["MASTER_ADDR"] = "127.0.0.1";
    own["MASTER_PORT"] = std::to_string(master_port);
  }
  return command_for(id, launch, account, rank, own);
}

}  // namespace tenure::backends
