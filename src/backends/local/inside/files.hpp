#pragma once

#include "backends/local/accounts.hpp"
#include "backends/local/messages.hpp"

// The files that are written afresh for each sandbox: names of users and hosts, and tools.
namespace tenure::backends {

struct MadeFile {
  std::string path;
  std::string content;
  bool is_tool = false;  // else it covers one of the machine's
};

std::vector<MadeFile> files_for(const Assignment& assignment, const Account& account);

inline constexpr const char* ssh_server = "/usr/sbin/sshd";

}  // namespace tenure::backends
