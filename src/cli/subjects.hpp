#pragma once

#include "cli/command.hpp"

// Each of these is defined in the file of its name, and listed in subjects.cpp.
namespace tenure::cli {

std::vector<Subject> all_subjects();

// Enough of them for a command line that begins with `word`. Scripts call the workloads' commands
// by the thousand, and these do without the rest.
std::vector<Subject> subjects_for(std::string_view word);

Subject audit_commands();
Subject catalog_commands();
Subject cluster_commands();
Subject file_commands();
Subject login_commands();
Subject network_commands();
Subject node_commands();
Subject notification_commands();
Subject offer_commands();
Subject policy_commands();
Subject reach_commands();
Subject request_commands();
Subject scratch_commands();
Subject secret_commands();
Subject service_commands();
Subject simulate_commands();
Subject site_commands();
Subject tenancy_commands();
Subject usage_commands();
Subject user_commands();
Subject view_commands();
Subject volume_commands();
Subject workload_commands();
Subject workspace_commands();

// Parts of those subjects that are large enough for a file of their own.
std::vector<Command> advice_commands();
Command backup_command();
Command check_command();
Command compare_command();
Command completions_command();
Command copy_command();
Command doctor_command();
Command enrol_command();
Command manual_command();
Command openapi_command();
Command resize_command();
Command restore_command();
Command serve_command();
Command slurm_config_command();
Command slurm_hook_command();
Command submit_command();

}  // namespace tenure::cli
