#pragma once

#include "backends/local/system.hpp"
#include "backends/reach.hpp"

// How a request gets into a sandbox. The visitor sends a `Knock`, with one end of a new socket
// pair, to a door: the supervisor's from outside, or its own init's from within the same attempt.
// The supervisor passes the socket to that worker's init, which answers on it.
namespace tenure::backends {

// What init is told. Supervisors outlive upgrades, so only add to the end.
enum class Order : std::uint8_t {
  go,
  terminate,
  give_ipv4_socket,
  give_ipv6_socket,
  run_visit,   // a `Visit` follows on the socket
  attend_own,  // the same, for the command that has been waiting
};

struct Knock {
  std::int64_t rank = 0;
  Order order{};
};

struct Visit {
  Execution execution;
  bool raw = false;      // the socket is the command's input and output, with no frames
  bool is_task = false;  // of `srun`: its variables replace all but those that describe the worker
  std::optional<std::vector<int>> cards;  // of a task that sees only these of its worker's, from 0
};

// Each worker has one of its own.
inline constexpr const char* inner_folder = "/dev/tenure";
inline constexpr const char* inner_door = "/dev/tenure/door";

std::string encode(const Visit& visit);
Result<Visit> decode_visit(std::string_view text);

// These fail with `Fault::conflict` if nobody is there.

// A TCP socket of that worker's network, not yet connected.
Result<Fd> socket_within(const fs::path& door, Knock knock);

// Returns once init has taken the visit.
Result<Fd> pay_visit(const fs::path& door, Knock knock, const Visit& visit);

// The same, on a socket that already leads to init.
Result<Fd> present_visit(Fd line, const Visit& visit);

// What `Reach::attend` says when nobody takes its visit.
std::unexpected<Error> nobody_awaited(WorkloadId workload);

}  // namespace tenure::backends
