#pragma once

// The two NFS servers.

#include "scratch/layout.hpp"
#include "scratch/shell.hpp"

namespace tenure::scratch {

struct Export {
  site::NfsServer by = site::NfsServer::kernel;
  std::string server;
  std::string name;
  std::string folder;
  int id = 0;

  // To these IPv4 addresses alone, and not to their root. It must not be there already.
  [[nodiscard]] Result<> add(const Shell& shell, const std::vector<std::string>& addresses) const;
  // Does nothing if it is not there.
  [[nodiscard]] Result<> remove(const Shell& shell) const;

  [[nodiscard]] Result<> check_server(const Shell& shell) const;
};

}  // namespace tenure::scratch
