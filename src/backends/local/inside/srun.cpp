#include "backends/local/inside/srun.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#include <csignal>

#include "backends/frames.hpp"
#include "backends/local/inside/seating.hpp"
#include "backends/local/inside/visit.hpp"
#include "base/text.hpp"

namespace tenure::backends {
namespace {

Variables own_variables() {
  Variables variables;
  for (char** each = environ; *each != nullptr; ++each) {
    std::string_view entry = *each;
    if (entry.starts_with(set_aside)) entry.remove_prefix(std::string_view(set_aside).size());
    const std::size_t equals = entry.find('=');
    if (equals == std::string_view::npos) continue;
    variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return variables;
}

// The tasks of one step, while they run.
class Tasks {
 public:
  Tasks(const Step& step, const Fd& signals) : step_(step), signals_(signals) {}

  Result<> start() {
    std::error_code gone;
    const fs::path folder = fs::current_path(gone) / step_.folder;
    for (const Task& task : step_.tasks) {
      Visit visit{.execution = {.command = step_.command, .folder = folder},
                  .is_task = true,
                  .cards = task.cards};
      for (const auto& [name, value] : task.variables) {
        visit.execution.environment.push_back(name + "=" + value);
      }
      running_.push_back({TRY(pay_visit(inner_door, {task.rank, Order::run_visit}, visit))});
    }
    return {};
  }

  // Gives the highest exit code.
  int wait() {
    while (std::ranges::any_of(running_, [](const Running& one) { return bool(one.line); })) {
      std::vector<pollfd> watched;
      bool all_sent = true;
      for (const Running& one : running_) {
        watched.push_back(
            {*one.line, static_cast<short>(one.unsent.empty() ? POLLIN : POLLIN | POLLOUT)});
        all_sent &= !one.line || one.unsent.empty();
      }
      watched.push_back({*signals_, POLLIN});
      watched.push_back({all_sent && has_input_ ? STDIN_FILENO : -1, POLLIN});
      poll(watched.data(), watched.size(), -1);

      pass_signals();
      if (watched.back().revents != 0) pass_input();
      for (std::size_t index = 0; index < running_.size(); ++index) {
        if (watched[index].revents != 0) attend(index);
      }
    }
    return highest_;
  }

 private:
  struct Running {
    Fd line;
    std::string received;
    std::string unsent;
    bool in_mid_line = false;
  };

  void tell_all(const std::string& bytes) {
    for (Running& one : running_) {
      if (one.line) one.unsent += bytes;
    }
  }

  // Notice comes from init, which has given it to the tasks too.
  void pass_signals() {
    for (signalfd_siginfo one; read(*signals_, &one, sizeof one) > 0;) {
      if (one.ssi_pid != 1) tell_all(byte_frame(Channel::signal, static_cast<int>(one.ssi_signo)));
    }
  }

  void pass_input() {
    std::string bytes;
    has_input_ = read_more(STDIN_FILENO, bytes);
    tell_all(frame(Channel::input, bytes));
  }

  void attend(std::size_t index) {
    Running& one = running_[index];
    if (!one.unsent.empty()) {
      const auto count =
          send(*one.line, one.unsent.data(), one.unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (count > 0) one.unsent.erase(0, count);
    }
    if (pollfd more{*one.line, POLLIN}; poll(&more, 1, 0) <= 0) return;
    if (!read_more(*one.line, one.received)) return ended(index, 128 + SIGKILL);
    while (const auto next = take_frame(one.received).value_or(std::nullopt)) {
      if (next->channel == Channel::exit) return ended(index, number_in(*next));
      std::ignore = write_all(next->channel == Channel::output ? STDOUT_FILENO : STDERR_FILENO,
                              step_.label ? labelled(index, next->payload) : next->payload);
    }
  }

  std::string labelled(std::size_t index, std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
      if (!std::exchange(running_[index].in_mid_line, byte != '\n')) {
        text += fmt::format("{}: ", index);
      }
      text += byte;
    }
    return text;
  }

  void ended(std::size_t index, int code) {
    running_[index].line = Fd();
    if (code == 0 || killing_) return;
    highest_ = std::max(highest_, code);
    fmt::print(stderr, "srun: task {} ended with code {}\n", index, code);
    killing_ = step_.kill_on_bad_exit;
    if (killing_) tell_all(byte_frame(Channel::signal, SIGKILL));
  }

  const Step& step_;
  const Fd& signals_;
  std::vector<Running> running_;
  bool has_input_ = true;
  bool killing_ = false;
  int highest_ = 0;
};

// Any signal ends the wait: a step that began after notice would never be told of it.
Result<Step> wait_for_seats(const Seating& seating, const Seating::Plan& plan,
                            std::optional<Duration> longest, const Fd& signals) {
  constexpr int first_pause_ms = 20;
  constexpr int longest_pause_ms = 500;  // as a sweep may have a thousand steps that wait
  fmt::print(stderr, "srun: waiting for GPUs that other steps have. --overlap shares them.\n");
  const auto began = std::chrono::steady_clock::now();
  for (int pause = first_pause_ms;; pause = std::min(2 * pause, longest_pause_ms)) {
    if (longest && std::chrono::steady_clock::now() - began >= *longest) {
      return fail(Fault::conflict, "no GPUs came free in the time of --immediate");
    }
    Step step = TRY(seating.try_to_seat(plan));
    if (pollfd signal{*signals, POLLIN}; poll(&signal, 1, step.tasks.empty() ? pause : 0) > 0) {
      return fail(Fault::conflict, "a signal came while this step waited, so it does not start");
    }
    if (!step.tasks.empty()) return step;
  }
}

Result<int> run_step(const std::vector<std::string>& words) {
  const auto names = split(words.front(), ',');
  const Variables callers = own_variables();
  const Seating::Plan plan = [&](const IsTaken& is_taken) {
    return plan_step(std::span(words).subspan(1), {names.begin(), names.end()}, callers, is_taken);
  };
  const Fd signals = watch_signals({SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2});
  const Seating seating = TRY(Seating::open(fs::path(inner_folder) / "steps"));
  Step step = TRY(seating.try_to_seat(plan));
  if (!step.ignored.empty()) {
    fmt::print(stderr, "srun: ignoring {}. Tasks share their worker's CPUs, memory and log.\n",
               fmt::join(step.ignored, ", "));
  }
  if (step.tasks.empty()) step = TRY(wait_for_seats(seating, plan, step.longest_wait, signals));
  Tasks tasks(step, signals);
  TRY(tasks.start());
  return tasks.wait();
}

}  // namespace

int run_srun(const std::vector<std::string>& words) {
  prctl(PR_SET_NAME, "srun");
  // From the background of a terminal, reading must fail and not stop the step.
  std::signal(SIGTTIN, SIG_IGN);
  const Result<int> code = run_step(words);
  if (!code) fmt::print(stderr, "srun: error: {}\n", code.error().message);
  return code.value_or(1);
}

}  // namespace tenure::backends
