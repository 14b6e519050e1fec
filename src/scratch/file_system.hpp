#pragma once

#include <memory>

#include "scratch/layout.hpp"
#include "scratch/shell.hpp"

namespace tenure::scratch {

// What differs between NFS and Lustre. Apart from `create`, each call can be repeated, and can
// follow any part of another.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  // On blank disks. Only `owner`, as in "1000:100", may enter it.
  virtual Result<> create(const std::string& owner) = 0;

  // Serves it, also after its servers have been rebooted, and where it can only to these hosts.
  virtual Result<> serve(const std::vector<std::string>& clients) = 0;
  virtual Result<> withdraw() = 0;

  // What `mount` takes on that client, before the folder.
  [[nodiscard]] virtual Words source_for(const std::string& client) const = 0;

  // Leaves no pool, export or record of it on its servers.
  virtual Result<> dismantle() = 0;

  // For an environment, with all its disks as the layout: makes sure that its servers can serve.
  virtual Result<> start() = 0;
  virtual Result<> stop() = 0;
};

// The arguments must outlive the result.
std::unique_ptr<FileSystem> make_nfs(const Shell& shell, const Layout& layout);
std::unique_ptr<FileSystem> make_lustre(const Shell& shell, const Layout& layout);

// The site's own, and then those that no site may undo.
inline std::string mount_options_of(const Layout& layout) {
  std::string options;
  for (const std::string& option : layout.method.mount_options) options += option + ",";
  return options + "nosuid,nodev";
}

}  // namespace tenure::scratch
