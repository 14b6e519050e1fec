#include "backends/local/init.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "backends/local/inside/command.hpp"
#include "backends/local/inside/session.hpp"
#include "backends/local/inside/visit.hpp"
#include "backends/local/packets.hpp"

namespace tenure::backends {
namespace {

constexpr int seconds_to_attend = 60;

void tell(int news) { std::ignore = send_packet(init_fd::control, bytes_of(news)); }

// Starts process 2, which only sleeps, so that the work can run this program as `program_inside`.
// Init's own entries in /proc are closed to it. A child with no exit signal is hidden from `wait`.
void offer_program() {
  if (syscall(SYS_clone, 0, 0, 0, 0, 0) != 0) return;
  closefrom(0);
  prctl(PR_SET_NAME, "job-tools");
  sigset_t all;
  sigfillset(&all);
  for (;;) sigsuspend(&all);
}

class Init {
 public:
  explicit Init(Command command, const char* last_words = nullptr)
      : command_(std::move(command)), last_words_(last_words) {}

  [[noreturn]] void run() {
    tell(init_ready);
    for (;;) {
      std::array<pollfd, 3> watched{
          {{init_fd::control, POLLIN}, {*door_, POLLIN}, {*signals_, POLLIN}}};
      poll(watched.data(), watched.size(), -1);
      if (watched[2].revents != 0) hear_signals();
      if (watched[1].revents != 0) pass_knock_on();
      if (watched[0].revents != 0) obey(receive_packet(init_fd::control).value_or(Packet{}));
    }
  }

 private:
  [[nodiscard]] bool awaits_visitor() const { return command_.attended && first_ == 0; }

  [[nodiscard]] bool in_pod() const { return last_words_ != nullptr; }

  void note_end(int status) {
    status_ = status;
    tell(status);
  }

  [[noreturn]] void leave() const {
    if (!in_pod()) _exit(0);
    std::ignore =
        write_setting(last_words_, fmt::format("{} {}", terminating_ ? said_noticed : "",
                                               WIFSIGNALED(status_) ? said_signalled : ""));
    _exit(exit_code_of(status_));
  }

  [[noreturn]] void end(int code) {
    note_end(W_EXITCODE(code, 0));
    leave();
  }

  void terminate() {
    terminating_ = true;
    if (awaits_visitor()) end(128 + SIGTERM);
    kill(-1, SIGTERM);
    kill(-1, SIGCONT);
  }

  void hear_signals() {
    signalfd_siginfo heard{};
    std::ignore = read(*signals_, &heard, sizeof heard);
    if (heard.ssi_signo == SIGALRM && awaits_visitor()) {
      fmt::print(stderr, "[tenure] Nobody connected within {} s, so the command was not run.\n",
                 seconds_to_attend);
      end(125);
    }
    if (heard.ssi_signo == SIGTERM && in_pod()) terminate();
    int status = 0;
    while (const pid_t ended = waitpid(-1, &status, WNOHANG)) {
      if (ended < 0 && (first_ != 0 || (terminating_ && in_pod()))) leave();
      if (ended < 0) return;
      if (ended != first_) continue;
      note_end(status);
      if (!terminating_) leave();
    }
  }

  void pass_knock_on() const {
    const auto knock = receive_packet(*door_);
    if (!knock || knock->fds.empty()) return;
    std::ignore = send_packet(init_fd::control, knock->bytes, {*knock->fds.front()});
  }

  void obey(const Packet& packet) {
    const auto order = packet.as<Order>();
    if (!order) _exit(1);
    const int visitor = packet.fds.empty() ? -1 : *packet.fds.front();
    switch (*order) {
      case Order::go: return go();
      case Order::terminate: return terminate();
      case Order::give_ipv4_socket:
      case Order::give_ipv6_socket: {
        const Fd made(
            socket(order == Order::give_ipv4_socket ? AF_INET : AF_INET6, SOCK_STREAM, 0));
        std::ignore = send_packet(visitor, "!", {*made}, MSG_DONTWAIT);
        return;
      }
      case Order::run_visit:
        if (fork() == 0) run_session(visitor, command_, false);
        return;
      case Order::attend_own:
        if (awaits_visitor() && start_first()) run_session(visitor, command_, true);
        return;
    }
  }

  void go() {
    if (command_.attended) {
      alarm(seconds_to_attend);
    } else if (!command_.idle && start_first()) {
      run_command(command_.words, command_.environment);
    }
  }

  // True in the child.
  bool start_first() {
    first_ = fork();
    if (first_ < 0) _exit(1);
    return first_ == 0;
  }

  const Command command_;
  const char* last_words_;
  const Fd signals_ = watch_signals({SIGCHLD, SIGALRM, SIGTERM});
  const Fd door_ = bind_at(inner_door, SOCK_DGRAM, geteuid()).value_or(Fd());
  pid_t first_ = 0;  // the command's, or its session's
  int status_ = 0;
  bool terminating_ = false;
};

}  // namespace

void run_init() {
  // Anywhere else, `kill(-1)` would reach processes that are not the work's.
  if (getpid() != 1) _exit(2);
  offer_program();
  prctl(PR_SET_NAME, "job-init");
  prctl(PR_SET_DUMPABLE, 0);  // the work has the same user id, and could trace this process
  auto command = decode<Command>(read_all(init_fd::command).value_or(""));
  if (!command) _exit(2);
  Init(*std::move(command)).run();
}

void run_init_in_pod(Command command, const char* last_words) {
  if (getpid() != 1) _exit(2);
  prctl(PR_SET_NAME, "job-init");
  Init(std::move(command), last_words).run();
}

}  // namespace tenure::backends
