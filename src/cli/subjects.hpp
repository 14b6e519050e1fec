#pragma once

#include "cli/command.hpp"

// Each of these is defined in the file of its name, and listed in main.cpp.
namespace tenure::cli {

Subject simulate_commands();

}  // namespace tenure::cli
