#include "backends/local/local.hpp"
#include "cli/subjects.hpp"

int main(int argc, char** argv) {
  if (const auto code = tenure::backends::run_helper(argc, argv)) return *code;

  using namespace tenure::cli;
  const std::vector<Subject> subjects{
      workload_commands(),     reach_commands(),   workspace_commands(), service_commands(),
      volume_commands(),       file_commands(),    secret_commands(),    scratch_commands(),
      cluster_commands(),      view_commands(),    offer_commands(),     usage_commands(),
      notification_commands(), login_commands(),   user_commands(),      tenancy_commands(),
      policy_commands(),       audit_commands(),   request_commands(),   site_commands(),
      node_commands(),         network_commands(), catalog_commands(),   simulate_commands(),
  };
  return run(subjects, {argv + 1, argv + argc});
}
