#include "backends/local/inside/command.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <cstring>

#include "backends/local/system.hpp"

namespace tenure::backends {
namespace {

std::string why_not_run(const std::string& name, int cause) {
  if (cause != ENOENT) return std::strerror(cause);
  if (!name.contains('/')) return "command not found";
  if (access(name.c_str(), F_OK) != 0) return "no such file among the folders that this work sees";
  return "the interpreter on its first line is missing, or that line ends in a carriage return";
}

void set_variables(const std::vector<std::string>& environment) {
  clearenv();
  for (const std::string& entry : environment) putenv(const_cast<char*>(entry.c_str()));
  std::error_code ignored;
  setenv("PWD", fs::current_path(ignored).c_str(), 1);
  if (const char* tmp = getenv("TMPDIR"); tmp && access(tmp, W_OK) != 0) unsetenv("TMPDIR");
  if (const char* path = getenv("PATH"); path && !std::string_view(path).contains(tools_folder)) {
    setenv("PATH", fmt::format("{}:{}", tools_folder, path).c_str(), 1);
  }
}

}  // namespace

void run_command(std::vector<std::string> words, const std::vector<std::string>& environment) {
  // With a session of its own, its `kill 0` cannot reach bubblewrap.
  setsid();
  if (!start_afresh({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})) _exit(125);
  // When memory runs out, the kernel should pick one of the work's processes and not init.
  prctl(PR_SET_DUMPABLE, 1);
  std::ignore = write_setting("/proc/self/oom_score_adj", "500");
  set_variables(environment);
  if (words.empty()) {
    const char* shell = getenv("SHELL");
    const char* plain = access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh";
    words = {shell && access(shell, X_OK) == 0 ? shell : plain};
  }

  const std::string& name = words.front();
  execvp(name.c_str(), c_strings(words).data());
  const int cause = errno;
  fmt::print(stderr, "[tenure] Cannot run '{}': {}.\n", name, why_not_run(name, cause));
  _exit(cause == ENOENT ? 127 : 126);
}

int exit_code_of(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace tenure::backends
