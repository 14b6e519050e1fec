#pragma once

#include "backends/backend.hpp"

// The ways in which an attempt ends, each as of now, in the same words on every backend.
namespace tenure::backends {

// The command gave no exit code.
Outcome without_code(Ending ending, std::string reason);

Outcome withdrawn();
Outcome exited_with(int code);
Outcome ended_by(int signal);
Outcome killed_after_grace();
Outcome out_of_memory(Bytes limit);

// It exited with 0, though one of its processes passed the limit.
Outcome outlived_a_memory_kill(Bytes limit);

}  // namespace tenure::backends
