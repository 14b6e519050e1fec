#include "backends/local/gang.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "backends/local/init.hpp"
#include "backends/local/inside/visit.hpp"
#include "backends/local/records.hpp"
#include "base/quantity.hpp"

namespace tenure::backends {
namespace {

constexpr Duration grace_after_a_failure{10};
constexpr std::size_t longest_reason = 500;

void tell(const Sandbox& sandbox, Order order) {
  std::ignore = send_packet(*sandbox.control, bytes_of(order), {}, MSG_DONTWAIT);
}

}  // namespace

Gang::Gang(LogWriter& log, int deadlines, Fd started, bool led)
    : log_(log),
      deadlines_(deadlines),
      started_(std::move(started)),
      led_(led),
      child_signals_(watch_signals({SIGCHLD})) {}

void Gang::add(Sandbox sandbox, Cgroup cgroup, Bytes memory) {
  // An init whose bubblewrap was killed becomes our child, and ends only after all that it held.
  // Any sooner, and so would a router that this process has had to start, which outlives it.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  members_.push_back({std::move(sandbox), std::move(cgroup), memory});
}

void Gang::abandon(std::string reason) {
  abandoned_because_ = std::move(reason);
  kill_all();
}

Outcome Gang::run() {
  while (reap()) {
    hear_deadlines();
    if (!went_ && !killed_ && std::ranges::all_of(members_, &Member::ready)) go();
    if (kill_at_ && clock_now() >= *kill_at_) kill_all();
    wait_for_news();
    if (went_) pass_knock_on(receive_packet(*door_).value_or(Packet{}));
    for (int rank = 0; rank < std::ssize(members_); ++rank) {
      copy_output(rank);
      hear_init(rank);
    }
  }
  for (int rank = 0; rank < std::ssize(members_); ++rank) {
    while (copy_output(rank)) {
    }
  }
  Outcome result = outcome();
  result.noticed = noticed_;
  return result;
}

void Gang::wait_for_news() {
  std::vector<pollfd> watched = {{*child_signals_, POLLIN}, {deadlines_, POLLIN}};
  if (went_) watched.push_back({*door_, POLLIN});
  for (const auto& member : members_) {
    watched.push_back({*member.sandbox.control, POLLIN});
    watched.push_back({*member.sandbox.output, POLLIN});
  }
  // The deadline is by the wall clock, which can be set, so look at it often.
  poll(watched.data(), watched.size(), kill_at_ && !killed_ ? 100 : -1);
}

// False once no child is left.
bool Gang::reap() {
  signalfd_siginfo drained;
  std::ignore = read(*child_signals_, &drained, sizeof drained);
  while (const pid_t pid = waitpid(-1, nullptr, WNOHANG)) {
    if (pid < 0) return false;
    for (int rank = 0; rank < std::ssize(members_); ++rank) {
      if (members_[rank].sandbox.pid != pid) continue;
      members_[rank].sandbox.pid = 0;
      hear_init(rank);
      // If init said nothing it was killed, and the command with it.
      worker_ended(rank, W_EXITCODE(0, SIGKILL));
      if (!led_ || rank != 0) continue;
      for (Member& other : members_) other.sandbox.control = Fd();  // which ends its init
    }
  }
  return true;
}

// False if there was none.
bool Gang::copy_output(int rank) {
  Member& member = members_[rank];
  std::array<char, 65'536> buffer;
  const auto count = read(*member.sandbox.output, buffer.data(), buffer.size());
  if (count == 0) member.sandbox.output = Fd();
  if (count <= 0) return false;
  const std::string_view bytes(buffer.data(), count);
  if (!went_) member.first_words += bytes.substr(0, longest_reason);
  log_.write(bytes, members_.size() > 1 && !led_ ? std::optional(rank) : std::nullopt);
  return true;
}

void Gang::hear_init(int rank) {
  Member& member = members_[rank];
  while (member.sandbox.control) {
    const auto packet = receive_packet(*member.sandbox.control, MSG_DONTWAIT);
    if (!packet) return;
    const std::optional<int> news = packet->as<int>();
    if (packet->bytes.empty()) {
      member.sandbox.control = Fd();
    } else if (!packet->fds.empty()) {
      // One at a time, so that work that knocks without end cannot keep its deadline away.
      if (member.sandbox.pid != 0) return pass_knock_on(*packet);
    } else if (news == init_ready) {
      member.ready = true;
    } else if (news) {
      worker_ended(rank, *news);
    }
  }
}

// One that is dropped closes the visitor's socket, which is its answer.
void Gang::pass_knock_on(const Packet& packet) const {
  const auto knock = packet.as<Knock>();
  if (!knock || packet.fds.empty() || knock->order <= Order::terminate) return;
  if (knock->rank < 0 || knock->rank >= std::ssize(members_)) return;
  const int control = *members_[knock->rank].sandbox.control;
  // A throttled init must always have room left for notice.
  if (pollfd room{control, POLLOUT}; poll(&room, 1, 0) <= 0) return;
  std::ignore = send_packet(control, bytes_of(knock->order), {*packet.fds.front()}, MSG_DONTWAIT);
}

void Gang::worker_ended(int rank, int status) {
  if (members_[rank].status) return;
  members_[rank].status = status;
  if (led_ && rank == 0) {
    for (Member& other : members_) other.status = other.status.value_or(0);
  }
  if (status == 0 || first_failed_ || killed_) return;
  first_failed_ = rank;
  if (!went_) return kill_all();
  if (noticed_ || std::ranges::all_of(members_, [](auto& one) { return one.status.has_value(); })) {
    return;
  }
  copy_output(rank);
  log_.note(fmt::format("Worker {} failed, so the others are stopped.", rank));
  terminate(clock_now() + grace_after_a_failure);
}

void Gang::hear_deadlines() {
  for (std::int64_t seconds = 0; read(deadlines_, &seconds, sizeof seconds) == sizeof seconds;) {
    const bool working = std::ranges::any_of(members_, [](auto& one) { return !one.status; });
    if (working && !first_failed_ && !killed_) noticed_ = true;
    went_ ? terminate(Time(Duration(seconds))) : kill_all();
  }
}

void Gang::go() {
  went_ = true;
  for (const auto& member : members_) tell(member.sandbox, Order::go);
  std::ignore = write_all(*started_, "!");
  started_ = Fd();
}

void Gang::terminate(Time kill_at) {
  if (!kill_at_) {
    for (const auto& member : members_) tell(member.sandbox, Order::terminate);
  }
  kill_at_ = std::min(kill_at, kill_at_.value_or(kill_at));
}

void Gang::kill_all() {
  killed_ = true;
  for (const auto& member : members_) {
    // Init is in the group. The process itself may be too young to have made the group.
    if (const pid_t pid = member.sandbox.pid) {
      kill(pid, SIGKILL);
      kill(-pid, SIGKILL);
    }
  }
}

Outcome Gang::outcome() const {
  if (noticed_ && !went_) return withdrawn();
  if (noticed_ && killed_) return killed_after_grace();
  if (!abandoned_because_.empty()) return without_code(Ending::failed_to_start, abandoned_because_);
  const auto starved = [](const Member& one) { return ran_out_of_memory(one.cgroup); };
  const bool any_starved = std::ranges::any_of(members_, starved);
  if (!first_failed_) {
    // A script goes on after a command of it has been killed, unless it asks not to.
    return any_starved ? outlived_a_memory_kill(members_[0].memory) : exited_with(0);
  }

  const Member& failed = members_[*first_failed_];
  if (starved(failed) || (led_ && any_starved)) return out_of_memory(failed.memory);
  if (!went_) {
    const auto said = failed.first_words.substr(0, failed.first_words.find_last_not_of('\n') + 1);
    return without_code(Ending::failed_to_start, "Its sandbox could not be made. " + said);
  }
  const int status = *failed.status;
  return WIFEXITED(status) ? exited_with(WEXITSTATUS(status)) : ended_by(WTERMSIG(status));
}

}  // namespace tenure::backends
