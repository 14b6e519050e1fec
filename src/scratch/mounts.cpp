#include "scratch/mounts.hpp"

namespace tenure::scratch {

Result<> MountPoint::mount(const Shell& shell, Words how) const {
  if (TRY(is_mounted(shell))) return {};
  TRY(shell.run(host, {"install", "--directory", folder}));  // open to all, whatever the umask
  how.insert(how.begin(), "mount");
  how.push_back(folder);
  return shell.run(host, how);
}

Result<> MountPoint::unmount(const Shell& shell, bool by_force) const {
  if (TRY(is_mounted(shell))) {
    const Result<> unmounted = shell.insist(host, {"umount", folder});
    if (!unmounted) TRY(by_force ? shell.run(host, {"umount", "-f", "-l", folder}) : unmounted);
  }
  // This also takes the mount from other jobs' namespaces, where a copy would keep its pool busy.
  TRY(shell.ask(host, {"rmdir", folder}));
  return {};
}

// It reads only the kernel's table, so a server that has gone does not make it hang.
Result<bool> MountPoint::is_mounted(const Shell& shell) const {
  return TRY(shell.ask(host, {"findmnt", "--nocanonicalize", "--mountpoint", folder})).succeeded;
}

}  // namespace tenure::scratch
