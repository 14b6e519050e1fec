#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/backend.hpp"
#include "base/fd.hpp"

namespace tenure::backends {

struct TerminalSize {
  int rows = 24;
  int columns = 80;
};

// A command to run beside a worker's own, with its identity, variables, files and limits.
struct Execution {
  std::vector<std::string> command;  // empty for a shell
  std::optional<TerminalSize> terminal;
  std::vector<std::string> environment;  // NAME=VALUE, over the worker's
  std::string folder;                    // empty for the one in which the worker started
};

// Lets work open connections that it otherwise could not. Groups go by `Identity::group_number`.
struct Passage {
  std::optional<std::int64_t> from;      // every group, if empty
  std::optional<std::int64_t> to_group;  // with neither this nor `to_address`, the machine itself
  std::string to_address;                // IPv4, with or without a prefix length
  std::optional<int> port;               // of TCP and UDP; every port, if empty

  friend bool operator==(const Passage&, const Passage&) = default;
};

// The ways into running work. Every method may be called from any thread, waits for a few seconds
// at most, and works on attempts that an earlier server started. An attempt that is not running is
// `Fault::conflict`. Each descriptor is a stream socket that blocks.
class Reach {
 public:
  virtual ~Reach() = default;

  // A TCP connection to `localhost:port` as that worker sees it. It is quick enough to make for
  // each request. If nothing listens there, it is `Fault::unavailable`.
  [[nodiscard]] virtual Result<Fd> connect(AttemptId id, int rank, int port) const = 0;

  // Starts a command. The socket carries the frames of backends/frames.hpp, and closing it hangs up
  // on the command.
  [[nodiscard]] virtual Result<Fd> execute(AttemptId id, int rank,
                                           const Execution& execution) const = 0;

  // Starts the command of an attempt that is `Launch::attended`, as `execute` would. It works once.
  [[nodiscard]] virtual Result<Fd> attend(AttemptId id, const Execution& how) const = 0;

  // A connection to an SSH server in that worker, which lets `ssh_user` in with no password.
  [[nodiscard]] virtual Result<Fd> ssh(AttemptId id, int rank) const = 0;

  // Where other work reaches this workload. Empty if work has no network of its own, and so shares
  // its ports with all other work. In a cluster each attempt has another, once it runs.
  [[nodiscard]] virtual std::optional<std::string> address_of(WorkloadId workload) const = 0;

  // Replaces the passages. On return they hold for running work, open connections included.
  virtual Result<> permit(const std::vector<Passage>& passages) = 0;
};

inline constexpr const char* ssh_user = "workload";

}  // namespace tenure::backends
