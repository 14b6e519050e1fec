#pragma once

// Which disks a file system gets.

#include <span>

#include "scratch/layout.hpp"

namespace tenure::scratch {

// How many disks of the servers each file system has at present, by server.
using Loads = std::map<std::string, int>;

inline std::int64_t disks_for(Bytes capacity, Bytes granularity) {
  return (capacity.value + granularity.value - 1) / granularity.value;
}

// The most of these disks that one file system can have.
std::int64_t most_for_one(site::ScratchType type, std::span<const Disk> disks);

// For Lustre, they are spread as evenly as `free` allows, and neighbours are on different servers.
// For NFS, they are all on the least loaded server that has enough. Empty if there are too few.
std::vector<Disk> allot(site::ScratchType type, std::int64_t count, std::span<const Disk> free,
                        const Loads& loads);

}  // namespace tenure::scratch
