#pragma once

// Looking at disks, and erasing them.

#include "scratch/layout.hpp"
#include "scratch/shell.hpp"

namespace tenure::scratch {

// The disks as they are now. One has an objection if it is missing or mounted, is not the disk that
// it was, or has any signature but that of a ZFS pool of the file system `own`.
Result<std::vector<Disk>> examine(const Shell& shell, const std::vector<Disk>& disks,
                                  std::string_view own = {});

// Removes the signatures of a disk that is not in use, whoever wrote them.
Result<> wipe_foreign(const Shell& shell, const Disk& disk);

// Erases the layout's disks, apart from those with an objection, and gives all as they were found.
Result<std::vector<Disk>> erase(const Shell& shell, const Layout& layout);

}  // namespace tenure::scratch
