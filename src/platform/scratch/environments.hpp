#pragma once

// What an admin does with environments and their disks.

#include "platform/context.hpp"
#include "platform/scratch/view.hpp"

namespace tenure::platform {

// Examines its servers and its free disks, and lets jobs have those that are blank. It may be
// started already.
Result<> start_environment(const Steps& steps, const std::string& name);

// It builds no more. The file systems that it has live on to their ends.
Result<> stop_environment(const Steps& steps, const std::string& name);

Result<> delete_environment(const Write& write, const std::string& name);

// Removes the signatures from a listed disk that no job has.
Result<> wipe_disk(const Steps& steps, const ScratchDisk& which);

}  // namespace tenure::platform
