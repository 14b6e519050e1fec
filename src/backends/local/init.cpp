#include "backends/local/init.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "backends/local/messages.hpp"

namespace tenure::backends {
namespace {

void tell(int news) { send(init_fd::control, &news, sizeof news, MSG_NOSIGNAL); }

Order next_order() {
  Order order{};
  if (read(init_fd::control, &order, sizeof order) <= 0) _exit(1);
  return order;
}

std::string why_not_run(const std::string& name, int cause) {
  if (cause != ENOENT) return std::strerror(cause);
  if (!name.contains('/')) return "command not found";
  if (access(name.c_str(), F_OK) != 0) return "no such file among the folders that this work sees";
  return "the interpreter on its first line is missing, or that line ends in a carriage return";
}

[[noreturn]] void run_command(const Command& command) {
  // With a session of its own, its `kill 0` cannot reach bubblewrap.
  setsid();
  if (!start_afresh({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})) _exit(125);
  // When memory runs out, the kernel should pick one of the work's processes and not this one.
  prctl(PR_SET_DUMPABLE, 1);
  std::ignore = write_setting("/proc/self/oom_score_adj", "500");

  auto environment = c_strings(command.environment);
  environ = environment.data();
  std::error_code ignored;
  setenv("PWD", fs::current_path(ignored).c_str(), 1);
  if (const char* tmp = getenv("TMPDIR"); tmp && access(tmp, W_OK) != 0) unsetenv("TMPDIR");

  const std::string& name = command.words.front();
  execvp(name.c_str(), c_strings(command.words).data());
  const int cause = errno;
  fmt::print(stderr, "[tenure] Cannot run '{}': {}.\n", name, why_not_run(name, cause));
  _exit(cause == ENOENT ? 127 : 126);
}

}  // namespace

void run_init() {
  // Anywhere else, `kill(-1)` below would reach processes that are not the work's.
  if (getpid() != 1) _exit(2);
  prctl(PR_SET_NAME, "job-init");
  prctl(PR_SET_DUMPABLE, 0);  // the work has the same user id, and could trace this process
  const auto command = decode<Command>(read_all(init_fd::command).value_or(""));
  if (!command) _exit(2);

  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, nullptr);
  const int signals = signalfd(-1, &child_ended, SFD_NONBLOCK);

  tell(init_ready);
  if (next_order() != Order::go) _exit(1);
  const pid_t first = fork();
  if (first == 0) run_command(*command);
  if (first < 0) _exit(1);

  for (bool terminating = false;;) {
    std::array<pollfd, 2> watched{{{signals, POLLIN}, {init_fd::control, POLLIN}}};
    poll(watched.data(), watched.size(), -1);

    signalfd_siginfo drained;
    std::ignore = read(signals, &drained, sizeof drained);
    int status = 0;
    while (const pid_t ended = waitpid(-1, &status, WNOHANG)) {
      if (ended < 0) _exit(0);
      if (ended != first) continue;
      tell(status);
      if (!terminating) _exit(0);
    }

    if (watched[1].revents != 0 && next_order() == Order::terminate) {
      terminating = true;
      kill(-1, SIGTERM);
      kill(-1, SIGCONT);
    }
  }
}

}  // namespace tenure::backends
