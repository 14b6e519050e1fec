#pragma once

#include <array>
#include <functional>

#include "backends/local/system.hpp"

// The one port by which Tenure, and a job's own `srun`, reach into a pod of Tenure's making. A
// visitor sends a `Greeting`, and is answered with one byte if it is let in.
namespace tenure::backends::kubernetes {

// Above the ports that Linux picks for outgoing connections.
inline constexpr int door_port = 61'470;

// Pods outlive upgrades, so only add to the end.
enum class Purpose : std::uint16_t { connect, visit, attend, errand };

struct Greeting {
  std::array<char, 64> token{};
  Purpose purpose{};
  std::uint16_t port = 0;  // of the pod's own loopback, to `connect` to
};

// For the visitor. `Fault::refused` if the door closes in its face.
Result<> greet(int line, const std::string& token, Purpose purpose, int port = 0);

// A container runs for a moment before its door is open, and for longer if it has little CPU. So
// this calls `knock` again while it fails, for a few seconds.
Result<Fd> keep_knocking(const std::function<Result<Fd>()>& knock);

// For the pod. It listens on its own address family, which it has from its variables.
Result<Fd> open_door();
Result<Greeting> hear_greeting(int line, const std::string& token);
Result<> let_in(int line);

// A TCP connection to an IP address, or an error within a few seconds.
Result<Fd> dial(const std::string& address, int port);

// Carries bytes both ways, until neither has more.
void join(int one, int other);

}  // namespace tenure::backends::kubernetes
