#pragma once

#include "scratch/shell.hpp"

namespace tenure::scratch {

// A folder on some host, on which something is to be mounted. Each call can be repeated.
struct MountPoint {
  std::string host;
  std::string folder;

  // `how` is what `mount` takes before the folder.
  [[nodiscard]] Result<> mount(const Shell& shell, Words how) const;

  // Also removes the folder. With `by_force`, a mount that is in use is taken away all the same.
  [[nodiscard]] Result<> unmount(const Shell& shell, bool by_force = false) const;

  [[nodiscard]] Result<bool> is_mounted(const Shell& shell) const;
};

// Servers mount in here.
inline constexpr std::string_view server_folders = "/srv/tenure";

}  // namespace tenure::scratch
