#pragma once

#include "backends/local/accounts.hpp"
#include "backends/local/host.hpp"

// Volumes on this machine. Each is a folder in a `tenure-volumes`, which lies in its lane's folder
// or in `work/`, and which only root may enter. So a mount is the only way in, and whatever folder
// the server names, root touches nothing that it did not make.
namespace tenure::backends {

inline constexpr const char* shelf_name = "tenure-volumes";

// The folder that holds the volume. It is made if need be.
Result<Fd> open_shelf(const Disk& disk);

// Makes the volume, unless it has been made before.
Result<Fd> open_disk(const Disk& disk, const Host& host);

// For a server that is not root, whose work reaches a volume by its path.
fs::path path_of(const Disk& disk, const Host& host);

// A mount of `folder` that is attached nowhere yet. Where the file system allows, it shows the
// files of the folder's owner as the account's own, and stores new ones as that owner's. That is
// how many user ids share a volume, whatever modes their programs choose. It takes root.
Result<Fd> mount_for(const Account& account, int folder);

}  // namespace tenure::backends
