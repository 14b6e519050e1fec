#pragma once

#include "backends/launch.hpp"
#include "backends/local/accounts.hpp"
#include "backends/local/messages.hpp"

namespace tenure::backends {

// Says why a launch could never be run here.
Result<> validate(const Launch& launch, const Host& host);

// What one worker runs on this machine.
Command command_for(const Assignment& assignment, const Account& account, int rank,
                    int master_port);

}  // namespace tenure::backends
