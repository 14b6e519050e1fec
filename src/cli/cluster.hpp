#pragma once

#include "cli/command.hpp"

// The commands that need Kubernetes.
namespace tenure::cli {

inline const Parameter project_option{"--project NAME", "The project (default: default)"};

// `/projects/PROJECT/KIND`, and then `/NAME` if that was given.
std::string path_in_project(const Arguments& arguments, std::string_view kind);

// Enough of a SHA-256 to name it by.
std::string short_version(std::string_view version);

std::vector<Command> claim_commands();
std::vector<Command> config_commands();
std::vector<Command> deployment_commands();

}  // namespace tenure::cli
