#include "cli/subjects.hpp"

namespace tenure::cli {

std::vector<Subject> all_subjects() {
  return {
      workload_commands(),     reach_commands(),   workspace_commands(), service_commands(),
      volume_commands(),       file_commands(),    secret_commands(),    scratch_commands(),
      cluster_commands(),      view_commands(),    offer_commands(),     usage_commands(),
      notification_commands(), login_commands(),   user_commands(),      tenancy_commands(),
      policy_commands(),       audit_commands(),   request_commands(),   site_commands(),
      node_commands(),         network_commands(), catalog_commands(),   simulate_commands(),
  };
}

std::vector<Subject> subjects_for(std::string_view word) {
  std::vector<Subject> first;
  const auto& commands = first.emplace_back(workload_commands()).commands;
  if (std::ranges::find(commands, word, &Command::name) != commands.end()) return first;
  return all_subjects();
}

}  // namespace tenure::cli
