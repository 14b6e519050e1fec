#pragma once

#include <map>

#include "backends/local/accounts.hpp"

// What Tenure writes for work to find: its tools, and names for its user and group.
namespace tenure::backends {

// Where the tools find the programs that they need.
struct Toolkit {
  std::string tenure;
  std::string folder;  // has bash, ssh-keygen and a few of the core utilities
  std::string sshd;
  std::string sftp_server;
};

// An SSH server on standard input and output.
inline constexpr const char* ssh_tool = "/tenure/bin/tenure-sshd";

// The scripts of `tools_folder`, by name. `workers` are as `worker_names` gives them.
std::map<std::string, std::string> tools_for(const Toolkit& kit, const std::string& workers);

// Lines for /etc/passwd and /etc/group. Many programs stop if their user id has no name.
std::string users_of(const Account& account);
std::string groups_of(const Account& account);

}  // namespace tenure::backends
