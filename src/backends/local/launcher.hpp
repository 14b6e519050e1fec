#pragma once

#include <sys/types.h>

#include "backends/local/host.hpp"

// The launcher is the part of a server that keeps root. It takes one kind of request, `Wanted`,
// starts and finds supervisors, and sends a `Record` whenever an attempt changes. It holds nothing
// that is not also on disk, so it may be killed at any moment.
namespace tenure::backends {

struct LauncherProcess {
  pid_t pid = 0;
  Fd socket;  // the launcher ends when this closes
};

// Forks, so the process must have one thread. `work` is the locked folder of records.hpp.
Result<LauncherProcess> start_launcher(const Host& host, int work);

}  // namespace tenure::backends
