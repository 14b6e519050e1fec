#include "backends/local/inside/session.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "backends/frames.hpp"
#include "backends/local/inside/command.hpp"
#include "backends/local/inside/visit.hpp"
#include "base/text.hpp"

namespace tenure::backends {
namespace {

constexpr std::size_t most_unread_input = 1 << 20;
constexpr int most_last_reads = 32;  // what a command left running may write for ever

// The starts of the variables that differ between workers.
constexpr std::array of_the_worker = {
    "CUDA_VISIBLE_DEVICES=",  "CUDA_MPS_",        "TENURE_CARDS=",        "NODE_RANK=",
    "SLURM_NODEID=",          "SLURMD_NODENAME=", "CUDA_DEVICE_SM_LIMIT", "CUDA_DEVICE_MEMORY_",
    "NVIDIA_VISIBLE_DEVICES="};

// In a pod the variable is not set, and CUDA counts the pod's cards from 0.
std::string visible_cards(const std::vector<int>& cards, const Command& worker) {
  constexpr std::string_view variable = "CUDA_VISIBLE_DEVICES=";
  std::vector<std::string_view> all;
  for (const std::string_view entry : worker.environment) {
    if (entry.starts_with(variable)) all = split(entry.substr(variable.size()), ',');
  }
  std::vector<std::string> names;
  names.reserve(cards.size());
  for (const int card : cards) {
    const bool is_named = card >= 0 && card < std::ssize(all);
    names.push_back(is_named ? std::string(all[card]) : std::to_string(card));
  }
  return fmt::format("{}{}", variable, fmt::join(names, ","));
}

std::vector<std::string> environment_for(const Visit& visit, const Command& worker) {
  std::vector<std::string> first = worker.environment;
  std::vector<std::string> last = visit.execution.environment;
  if (visit.is_task) {
    std::erase_if(first, [](const std::string& entry) {
      return std::ranges::none_of(of_the_worker, [&](auto* one) { return entry.starts_with(one); });
    });
    std::swap(first, last);
  }
  first.insert(first.end(), last.begin(), last.end());
  if (visit.cards) first.push_back(visible_cards(*visit.cards, worker));
  return first;
}

[[noreturn]] void become_command(const Visit& visit, const Command& worker) {
  const std::string& folder = visit.execution.folder;
  if (!folder.empty() && chdir(folder.c_str()) < 0) {
    fmt::print(stderr, "[tenure] {}\n", cannot("enter", folder).error().message);
    _exit(126);
  }
  run_command(visit.execution.command, environment_for(visit, worker));
}

winsize window_of(TerminalSize size) {
  return {static_cast<std::uint16_t>(size.rows), static_cast<std::uint16_t>(size.columns)};
}

class Session {
 public:
  Session(int visitor, Visit visit) : visitor_(visitor), visit_(std::move(visit)) {}

  Result<> start(const Command& worker) {
    signals_ = watch_signals({SIGCHLD, SIGTERM, SIGPIPE});
    TRY(visit_.execution.terminal ? fork_on_terminal() : fork_on_pipes());
    if (pid_ == 0) become_command(visit_, worker);
    for (const int fd : {*input_, *output_, *errors_}) fcntl(fd, F_SETFL, O_NONBLOCK);
    return {};
  }

  // Gives the exit code.
  int run(bool own) {
    // A shell ignores SIGTERM, and would hold the work's cards for the whole of its grace.
    const auto& words = visit_.execution.command;
    const bool is_shell = words.empty() || (words.size() <= 2 && words.front().ends_with("sh"));
    const bool leaves_on_notice = visit_.execution.terminal && is_shell && !own;
    for (int status = 0;;) {
      const short listening = unread_.size() < most_unread_input ? POLLIN : POLLRDHUP;
      std::array<pollfd, 5> watched{{{visitor_, listening},
                                     {*signals_, POLLIN},
                                     {*output_, POLLIN},
                                     {*errors_, POLLIN},
                                     {unread_.empty() ? -1 : *input_, POLLOUT}}};
      poll(watched.data(), watched.size(), noticed_ ? 200 : -1);
      hear_signals();
      pass_output();
      if (waitpid(pid_, &status, WNOHANG) == pid_) return finish(exit_code_of(status));
      if (watched[0].revents != 0 && !hear_visitor()) return hang_up();
      pass_input();
      if (noticed_ && leaves_on_notice && tcgetpgrp(*input_) == pid_) return finish(hang_up());
    }
  }

 private:
  Result<> fork_on_terminal() {
    int master = -1;
    const winsize window = window_of(*visit_.execution.terminal);
    pid_ = forkpty(&master, nullptr, nullptr, &window);
    TRY(check(pid_, "open a terminal"));
    if (pid_ == 0) return {};
    input_ = Fd(master);
    output_ = Fd(dup(master));
    return {};
  }

  Result<> fork_on_pipes() {
    Ends in = TRY(make_pipe());
    Ends out = TRY(make_pipe());
    Ends errors = TRY(make_pipe());
    pid_ = fork();
    if (pid_ == 0) {
      dup2(*in.ours, STDIN_FILENO);
      dup2(*out.theirs, STDOUT_FILENO);
      dup2(*errors.theirs, STDERR_FILENO);
    }
    input_ = std::move(in.theirs);
    output_ = std::move(out.ours);
    errors_ = std::move(errors.ours);
    return check(pid_, "start a process");
  }

  void say(const std::string& bytes) const { std::ignore = write_all(visitor_, bytes); }

  void hear_signals() {
    for (signalfd_siginfo one; read(*signals_, &one, sizeof one) > 0;) {
      if (one.ssi_signo != SIGTERM || one.ssi_pid != 1 || std::exchange(noticed_, true)) continue;
      if (!visit_.execution.terminal) continue;
      say(frame(Channel::output,
                "\r\n[tenure] This workload has notice, and will be stopped.\r\n"));
    }
  }

  // False if there was none.
  bool pass_output() {
    bool any = false;
    for (Fd* from : {&output_, &errors_}) {
      std::array<char, largest_payload> buffer;
      const auto count = read(**from, buffer.data(), buffer.size());
      if (count == 0 || (count < 0 && errno != EAGAIN)) *from = Fd();
      if (count <= 0) continue;
      any = true;
      say(frame(from == &output_ ? Channel::output : Channel::errors,
                std::string_view(buffer.data(), count)));
    }
    return any;
  }

  // False once the visitor has gone, or makes no sense.
  bool hear_visitor() {
    if (!read_more(visitor_, received_)) return false;
    for (;;) {
      const auto next = take_frame(received_);
      if (!next || !*next) return next.has_value();
      obey(**next);
    }
  }

  void obey(const Frame& order) {
    if (order.channel == Channel::input) {
      const bool is_end = order.payload.empty();
      unread_ += is_end && visit_.execution.terminal ? "\x04" : order.payload;
      input_ended_ |= is_end && !visit_.execution.terminal;
    } else if (order.channel == Channel::resize) {
      const winsize window = window_of(size_in(order));
      ioctl(*input_, TIOCSWINSZ, &window);
    } else if (order.channel == Channel::signal) {
      signal_command(number_in(order));
    }
  }

  void pass_input() {
    if (!unread_.empty()) {
      const auto count = write(*input_, unread_.data(), unread_.size());
      if (count >= 0 || errno != EAGAIN) unread_.erase(0, count >= 0 ? count : unread_.size());
    }
    if (unread_.empty() && input_ended_) input_ = Fd();
  }

  // The process may be too young to have made its group.
  void signal_command(int number) const {
    if (kill(-pid_, number) < 0) kill(pid_, number);
  }

  int hang_up() const {
    signal_command(SIGHUP);
    signal_command(SIGCONT);
    return 128 + SIGHUP;
  }

  int finish(int code) {
    for (int reads = 0; reads < most_last_reads && pass_output();) ++reads;
    say(byte_frame(Channel::exit, code));
    return code;
  }

  int visitor_;
  Visit visit_;
  pid_t pid_ = 0;
  Fd signals_;
  Fd input_;
  Fd output_;
  Fd errors_;
  std::string received_;  // not yet a whole frame
  std::string unread_;    // by the command
  bool input_ended_ = false;
  bool noticed_ = false;
};

Result<int> take_visit(int visitor, const Command& worker, bool own) {
  Visit visit = TRY(decode_visit(TRY(receive_message(visitor))));
  if (own) visit.execution.command = worker.words;
  TRY(write_all(visitor, "!"));
  if (visit.raw) {
    dup2(STDIN_FILENO, STDERR_FILENO);
    dup2(visitor, STDIN_FILENO);
    dup2(visitor, STDOUT_FILENO);
    become_command(visit, worker);
  }
  Session session(visitor, std::move(visit));
  if (const Result<> started = session.start(worker); !started) {
    TRY(write_all(visitor, frame(Channel::errors, "[tenure] " + started.error().message + "\n") +
                               byte_frame(Channel::exit, 125)));
    return 125;
  }
  return session.run(own);
}

}  // namespace

void run_session(int visitor, const Command& worker, bool own) {
  prctl(PR_SET_NAME, "job-session");
  if (!start_afresh({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, visitor})) _exit(125);
  _exit(take_visit(STDERR_FILENO + 1, worker, own).value_or(125));
}

}  // namespace tenure::backends
