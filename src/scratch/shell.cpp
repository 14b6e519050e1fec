#include "scratch/shell.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "backends/local/system.hpp"
#include "base/text.hpp"

namespace tenure::scratch {
namespace {

using namespace std::chrono_literals;

constexpr Duration time_to_connect = 15s;
constexpr int out_of_time = 124;  // `timeout` exits with this, and a shell or `ssh` with more
constexpr int tries_while_busy = 20;
constexpr std::size_t longest_complaint = 400;

// The far end keeps the time too, since a command there outlives its connection.
Words over_ssh(const std::string& host, Words words, Duration limit) {
  words.insert(words.begin(), {"timeout", "--kill-after=5", std::to_string(limit.count())});
  return {"ssh",
          "-T",
          "-o",
          "BatchMode=yes",
          "-o",
          fmt::format("ConnectTimeout={}", time_to_connect.count()),
          "--",
          host,
          for_a_shell(words)};
}

// Its streams are files, since a daemon that it leaves behind would hold a pipe open.
Result<int> exit_code_of(const Words& words, std::initializer_list<int> streams, Duration limit) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const int stream : streams) {
    posix_spawn_file_actions_adddup2(&actions, stream, number++);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  pid_t pid = 0;
  const int refusal = posix_spawnp(&pid, words.front().c_str(), &actions, &attributes,
                                   backends::c_strings(words).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (refusal != 0) {
    return fail(Fault::unavailable, "cannot run {}: {}", words.front(), std::strerror(refusal));
  }

  const Fd process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  pollfd ended{*process, POLLIN};
  const timespec time{.tv_sec = limit.count()};
  if (ppoll(&ended, 1, &time, nullptr) <= 0) {
    kill(-pid, SIGKILL);  // and it is not waited for, since it may be stuck in the kernel
    return out_of_time;
  }
  int status = 0;
  waitpid(pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Result<std::string> text_in(const Fd& file) {
  lseek(*file, 0, SEEK_SET);
  return backends::read_all(*file);
}

Result<> as_result(const Shell::Ran& ran) {
  if (ran.succeeded) return {};
  return fail(Fault::unavailable, "{}", ran.complaint);
}

}  // namespace

bool is_this_host(const std::string& host) {
  utsname names{};
  uname(&names);
  return host == "localhost" || host == names.nodename;
}

std::string for_a_shell(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "'" : " '";
    for (const char letter : word) line += letter == '\'' ? R"('\'')" : std::string(1, letter);
    line += '\'';
  }
  return line;
}

bool has_hung_up(int socket) {
  pollfd line{socket, POLLRDHUP};
  return poll(&line, 1, 0) > 0;
}

Result<Shell::Ran> Shell::ask(const std::string& host, const Words& words,
                              std::string_view input) const {
  if (has_hung_up(server_)) return fail(Fault::unavailable, "the step is no longer wanted");
  const Fd in = TRY(backends::make_memory_file(input));
  const Fd out = TRY(backends::make_memory_file(""));
  const Fd errors = TRY(backends::make_memory_file(""));
  const int code =
      TRY(is_this_host(host) ? exit_code_of(words, {*in, *out, *errors}, limit_)
                             : exit_code_of(over_ssh(host, words, limit_), {*in, *out, *errors},
                                            limit_ + 2 * time_to_connect));
  Ran ran{.succeeded = code == 0, .output = TRY(text_in(out))};
  if (ran.succeeded) return ran;
  const std::string said = TRY(text_in(errors)).substr(0, longest_complaint);
  std::string cause = printable(fmt::to_string(fmt::join(split(said, '\n'), " ")));
  if (cause.ends_with('.')) cause.pop_back();
  if (code == out_of_time) cause = "it did not end within " + to_text(limit_);
  if (cause.empty()) cause = fmt::format("it exited with {}", code);
  ran.complaint = fmt::format("on {}, `{}` failed: {}", host, fmt::join(words, " "), cause);
  if (code >= out_of_time) TRY(as_result(ran));
  return ran;
}

Result<std::string> Shell::read(const std::string& host, const Words& words) const {
  Ran ran = TRY(ask(host, words));
  TRY(as_result(ran));
  return std::move(ran.output);
}

Result<> Shell::run(const std::string& host, const Words& words) const {
  return as_result(TRY(ask(host, words)));
}

Result<> Shell::insist(const std::string& host, const Words& words) const {
  for (int tries = 1;; ++tries) {
    const Ran ran = TRY(ask(host, words));
    if (!ran.complaint.contains("busy") || tries == tries_while_busy) return as_result(ran);
    std::this_thread::sleep_for(25ms * tries);
  }
}

Result<> Shell::write(const std::string& host, const std::string& file,
                      std::string_view text) const {
  TRY(run(host, {"mkdir", "-p", backends::fs::path(file).parent_path()}));
  return as_result(TRY(ask(host, {"tee", file}, text)));
}

}  // namespace tenure::scratch
