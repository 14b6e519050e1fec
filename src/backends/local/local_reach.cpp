#include "backends/local/local_reach.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cstring>

#include "backends/local/inside/files.hpp"
#include "backends/local/inside/tools.hpp"
#include "backends/local/inside/visit.hpp"
#include "backends/local/network/addresses.hpp"
#include "backends/local/network/lease.hpp"
#include "backends/local/packets.hpp"
#include "backends/local/records.hpp"

namespace tenure::backends {
namespace {

// A refusal comes at once. After this, the server's backlog is full, and the connection is left to
// complete by itself: waiting would let one busy service hold all of the caller's threads.
constexpr timeval time_to_refuse{.tv_usec = 50'000};

template <class Address>
bool dial(const Fd& socket, const Address& address) {
  setsockopt(*socket, SOL_SOCKET, SO_SNDTIMEO, &time_to_refuse, sizeof time_to_refuse);
  if (connect(*socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0 &&
      errno != EINPROGRESS) {
    return false;
  }
  set_patience(*socket, {});
  const int on = 1;
  setsockopt(*socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return true;
}

class LocalReach final : public Reach {
 public:
  LocalReach(int data, int work, Fd router)
      : data_(data), work_(work), router_(std::move(router)) {}

  [[nodiscard]] Result<Fd> connect(AttemptId id, int rank, int port) const override {
    Fd old_style = TRY(socket_within(door_of(id), {rank, Order::give_ipv4_socket}));
    if (dial(old_style, sockaddr_in{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}})) {
      return old_style;
    }
    const int cause = errno;
    // Some servers take "localhost" to mean ::1 alone.
    if (cause == ECONNREFUSED) {
      auto new_style = socket_within(door_of(id), {rank, Order::give_ipv6_socket});
      if (new_style && dial(*new_style, sockaddr_in6{AF_INET6, htons(port), 0, in6addr_loopback})) {
        return new_style;
      }
    }
    return fail(Fault::unavailable, "Nothing accepts connections on port {} of workload {} ({}).",
                port, id.workload.value, std::strerror(cause));
  }

  [[nodiscard]] Result<Fd> execute(AttemptId id, int rank,
                                   const Execution& execution) const override {
    return pay_visit(door_of(id), {rank, Order::run_visit}, {execution});
  }

  [[nodiscard]] Result<Fd> attend(AttemptId id, const Execution& how) const override {
    if (auto line = pay_visit(door_of(id), {0, Order::attend_own}, {how})) return line;
    return nobody_awaited(id.workload);
  }

  [[nodiscard]] Result<Fd> ssh(AttemptId id, int rank) const override {
    if (access(ssh_server, X_OK) != 0) {
      return fail(Fault::refused,
                  "The server's machine has no {}. An admin can install openssh-server, whose "
                  "service need not run.",
                  ssh_server);
    }
    return pay_visit(door_of(id), {rank, Order::run_visit},
                     {.execution = {.command = {ssh_tool, ssh_user}}, .raw = true});
  }

  [[nodiscard]] std::optional<std::string> address_of(WorkloadId workload) const override {
    return router_ ? std::optional(network::address_of(workload)) : std::nullopt;
  }

  Result<> permit(const std::vector<Passage>& passages) override {
    return network::set_passages(data_, work_, passages);
  }

 private:
  [[nodiscard]] fs::path door_of(AttemptId id) const {
    return fs::path(fmt::format("/proc/self/fd/{}", work_)) / door_socket(id);
  }

  int data_;
  int work_;
  Fd router_;
};

}  // namespace

std::unique_ptr<Reach> make_local_reach(const DataFolder& data, Fd router) {
  return std::make_unique<LocalReach>(*data.folder, *data.work, std::move(router));
}

}  // namespace tenure::backends
