#include "backends/local/sandbox.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backends/local/environment.hpp"
#include "backends/local/init.hpp"
#include "backends/local/inside/files.hpp"
#include "backends/local/records.hpp"
#include "backends/local/view.hpp"
#include "backends/variables.hpp"

namespace tenure::backends {
namespace {

using Words = std::vector<std::string>;

// Returns only if it fails. The environment is not the work's, which could steer the loader.
Result<> exec_bubblewrap(const Words& arguments) {
  Words words = {"bwrap",         "--unshare-user", "--unshare-pid",        "--unshare-ipc",
                 "--unshare-uts", "--as-pid-1",     "--unshare-cgroup-try", "--die-with-parent"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  clearenv();
  setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 1);
  execvp("bwrap", c_strings(words).data());
  return cannot("run bubblewrap (bwrap)");
}

// Ends a child whose `exec` did not happen.
[[noreturn]] void give_up(const Result<>& failed) {
  fmt::print(stderr, "{}\n", failed.error().message);
  _exit(125);
}

// Returns only if it fails.
Result<> enter_sandbox(const Assignment& assignment, const Account& account, int rank,
                       const Cgroup& cgroup, const std::vector<MadeFile>& made) {
  TRY(join_cgroup(cgroup));
  const Staged staged = TRY(stage_folders(assignment, account));
  TRY(check(chdir("/"), "enter /"));
  // Under root, bubblewrap's own --uid only relabels: the work would still have root's rights.
  TRY(become(account));

  auto [arguments, notes] = view_for(assignment, account, rank, staged);
  for (const std::string& note : notes) fmt::print(stderr, "[tenure] {}\n", note);

  for (const MadeFile& file : made) {
    const int fd = TRY(make_memory_file(file.content)).release();
    TRY(check(fcntl(fd, F_SETFD, 0), "pass on", file.path));
    arguments.insert(arguments.end(),
                     {"--perms", file.is_tool ? "0555" : "0444",
                      file.is_tool ? "--file" : "--ro-bind-data", std::to_string(fd), file.path});
  }
  arguments.insert(arguments.end(), {"--hostname", worker_name(assignment.id.workload, rank)});

  // By descriptor, since the program may lie in a folder that the work cannot enter.
  arguments.insert(arguments.end(), {fmt::format("/proc/self/fd/{}", init_fd::program), init_flag});
  return exec_bubblewrap(arguments);
}

}  // namespace

Result<Sandbox> start_sandbox(const Assignment& assignment, const Account& account, int rank,
                              const Cgroup& cgroup, const network::Lease& lease,
                              const Command& command, int program) {
  const Fd command_file = TRY(make_memory_file(encode(command)));
  Ends control = TRY(make_socket_pair(SOCK_SEQPACKET));
  Ends output = TRY(make_pipe());
  TRY(check(fcntl(*output.ours, F_SETFL, O_NONBLOCK), "set up a pipe"));
  // Opening /dev/stdout opens the pipe anew, which only its owner may do.
  TRY(check(fchown(*output.theirs, account.uid, account.gid), "hand over a pipe"));

  const pid_t pid = fork();
  TRY(check(pid, "start a process"));
  if (pid == 0) {
    setsid();
    // Before the network changes, as naming a user may take a directory's server.
    const std::vector<MadeFile> made = files_for(assignment, account);
    const Result<> joined = network::enter(lease);
    const auto ready = start_afresh(
        {STDIN_FILENO, *output.theirs, *output.theirs, program, *command_file, *control.theirs});
    if (!joined) give_up(joined);
    give_up(ready ? enter_sandbox(assignment, account, rank, cgroup, made) : ready);
  }
  return Sandbox{pid, std::move(control.ours), std::move(output.ours)};
}

Result<> probe_sandbox() {
  Ends output = TRY(make_pipe());
  const pid_t pid = fork();
  TRY(check(pid, "start a process"));
  if (pid == 0) {
    const auto ready = start_afresh({*output.theirs, *output.theirs, *output.theirs});
    const Words trial = {"--ro-bind", "/", "/", "--proc", "/proc", "--chdir", "/", "true"};
    give_up(ready ? exec_bubblewrap(trial) : ready);
  }
  output.theirs = Fd();
  const std::string said = TRY(read_all(*output.ours));
  int status = 0;
  waitpid(pid, &status, 0);
  if (status == 0) return {};
  return fail(Fault::unavailable, "{}", said.substr(0, said.find('\n')));
}

}  // namespace tenure::backends
