#pragma once

#include <string>
#include <vector>

namespace tenure::backends {

// Where every sandbox has `srun` and the like.
inline constexpr const char* tools_folder = "/tenure/bin";
inline constexpr const char* usual_path = "/usr/local/bin:/usr/bin:/bin";

// Turns a new child of init into one of the work's own processes, in a session of its own. Of
// variables (NAME=VALUE) that share a name, the last holds. No words stand for the user's shell.
[[noreturn]] void run_command(std::vector<std::string> words,
                              const std::vector<std::string>& environment);

// As a shell gives it, from a status as `wait` gives it.
int exit_code_of(int status);

}  // namespace tenure::backends
