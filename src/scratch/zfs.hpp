#pragma once

#include "scratch/shell.hpp"

namespace tenure::scratch {

// A ZFS pool. It is in no cache file, so only Tenure imports it after a reboot.
struct Zpool {
  std::string server;
  std::string name;
  std::vector<std::string> devices;

  [[nodiscard]] Result<> create(const Shell& shell) const;

  // These do nothing if it is already so.
  [[nodiscard]] Result<> import(const Shell& shell) const;
  [[nodiscard]] Result<> destroy(const Shell& shell) const;

  [[nodiscard]] Result<bool> is_imported(const Shell& shell) const;
};

}  // namespace tenure::scratch
