#include "backends/local/inside/visit.hpp"

#include <sys/socket.h>

#include "backends/local/packets.hpp"
#include "base/json.hpp"

namespace tenure::backends {

BOOST_DESCRIBE_STRUCT(TerminalSize, (), (rows, columns))
BOOST_DESCRIBE_STRUCT(Execution, (), (command, terminal, environment, folder))
BOOST_DESCRIBE_STRUCT(Visit, (), (execution, raw, is_task, cards))

namespace {

constexpr Duration patience{10};

// Has `talk` use the socket on which init answers.
template <class Talk>
Result<Fd> enter(const fs::path& door, const Knock& knock, Talk talk) {
  Ends line = TRY(make_socket_pair(SOCK_STREAM));
  const auto attempt = [&]() -> Result<Fd> {
    const Fd porch = TRY(connect_to(door, SOCK_DGRAM));
    set_patience(*porch, patience);
    set_patience(*line.ours, patience);
    TRY(send_packet(*porch, bytes_of(knock), {*line.theirs}));
    line.theirs = Fd();
    return talk(line.ours);
  };
  if (Result<Fd> entered = attempt()) return entered;
  return fail(Fault::conflict, "Worker {} is not running, or did not answer in {} s.", knock.rank,
              patience.count());
}

}  // namespace

std::string encode(const Visit& visit) { return to_json_text(visit); }

Result<Visit> decode_visit(std::string_view text) { return from_json_text<Visit>(text, as_stored); }

Result<Fd> socket_within(const fs::path& door, Knock knock) {
  return enter(door, knock, [](Fd& line) -> Result<Fd> {
    Packet answer = TRY(receive_packet(*line));
    if (answer.fds.empty()) return fail(Fault::conflict, "No socket came.");
    return std::move(answer.fds.front());
  });
}

Result<Fd> pay_visit(const fs::path& door, Knock knock, const Visit& visit) {
  return enter(door, knock, [&](Fd& line) { return present_visit(std::move(line), visit); });
}

Result<Fd> present_visit(Fd line, const Visit& visit) {
  TRY(send_message(*line, encode(visit)));
  char taken = 0;
  if (read(*line, &taken, 1) != 1) return fail(Fault::conflict, "The worker did not answer.");
  set_patience(*line, {});
  return line;
}

std::unexpected<Error> nobody_awaited(WorkloadId workload) {
  return fail(Fault::conflict,
              "The command of workload {0} is not waiting for anyone. For a shell beside it, run "
              "`tenure exec {0}`.",
              workload.value);
}

}  // namespace tenure::backends
