#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <csignal>

#include "backends/kubernetes/pod/door.hpp"
#include "backends/kubernetes/pod/roles.hpp"
#include "backends/local/inside/visit.hpp"
#include "backends/local/packets.hpp"

namespace tenure::backends::kubernetes {
namespace {

Result<> bring_to(int init, Order order, int visitor) {
  return send_packet(init, bytes_of(order), {visitor});
}

Result<> receive(int visitor, int init, const std::string& token) {
  const Greeting greeting = TRY(hear_greeting(visitor, token));
  if (greeting.purpose != Purpose::connect) {
    TRY(let_in(visitor));
    const bool attends = greeting.purpose == Purpose::attend;
    return bring_to(init, attends ? Order::attend_own : Order::run_visit, visitor);
  }
  // Some servers take "localhost" to mean ::1 alone.
  Result<Fd> server = dial("127.0.0.1", greeting.port);
  if (!server) server = TRY(dial("::1", greeting.port));
  TRY(let_in(visitor));
  join(visitor, **server);
  return {};
}

// For a task of `srun` on another worker.
Result<> escort(int visitor, const std::string& address, const std::string& token) {
  const Fd line = TRY(keep_knocking([&] { return dial(address, door_port); }));
  TRY(greet(*line, token, Purpose::visit));
  join(visitor, *line);
  return {};
}

// In a process of its own, so that none holds up another.
void aside(const std::function<Result<>()>& task) {
  if (fork() == 0) _exit(task() ? 0 : 1);
}

}  // namespace

void run_doorman(Fd door, int init, const std::string& token, int rank,
                 const std::vector<std::string>& peers) {
  prctl(PR_SET_NAME, "job-door");
  // Work that has notice may still be reached.
  for (const int number : {SIGTERM, SIGINT, SIGHUP, SIGPIPE, SIGCHLD}) std::signal(number, SIG_IGN);
  std::ignore = send_packet(init, bytes_of(Order::go));
  for (;;) {
    std::array<pollfd, 2> watched{{{*door, POLLIN}, {init, POLLIN}}};
    poll(watched.data(), watched.size(), -1);
    if (watched[0].revents != 0) {
      const Fd visitor(accept(*door, nullptr, nullptr));
      aside([&] { return receive(*visitor, init, token); });
    }
    if (watched[1].revents == 0) continue;
    const Packet packet = receive_packet(init).value_or(Packet{});
    const std::optional<Knock> knock = packet.as<Knock>();
    if (!knock || packet.fds.empty()) continue;
    const int visitor = *packet.fds.front();
    if (knock->rank == rank) {
      std::ignore = bring_to(init, Order::run_visit, visitor);
    } else if (knock->rank >= 0 && knock->rank < std::ssize(peers)) {
      aside([&] { return escort(visitor, peers[knock->rank], token); });
    }
  }
}

}  // namespace tenure::backends::kubernetes
