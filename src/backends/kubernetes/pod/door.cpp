#include "backends/kubernetes/pod/door.hpp"

#include <netdb.h>
#include <netinet/tcp.h>
#include <sodium.h>
#include <sys/socket.h>

#include <thread>

#include "backends/kubernetes/pod/places.hpp"
#include "backends/local/packets.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr Duration time_to_connect{3};
constexpr Duration time_to_greet{10};
constexpr Duration time_to_open{6};  // with a last try to connect, within the patience of a visit
constexpr std::chrono::milliseconds between_knocks{200};

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

Result<Addresses> parse(const std::string& address, int port) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) {
    return fail(Fault::unavailable, "'{}' is no IP address.", address);
  }
  return Addresses(found, freeaddrinfo);
}

// Sockets that a listener accepts have these too.
Fd socket_for(const addrinfo& address) {
  Fd made(socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  setsockopt(*made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(*made, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
  return made;
}

void carry(int from, int to) {
  bool delivered = true;
  for (std::string bytes; delivered && read_more(from, bytes); bytes.clear()) {
    delivered = write_all(to, bytes).has_value();
  }
  shutdown(to, SHUT_WR);
  if (!delivered) shutdown(from, SHUT_RD);
}

}  // namespace

Result<> greet(int line, const std::string& token, Purpose purpose, int port) {
  Greeting greeting{.purpose = purpose, .port = static_cast<std::uint16_t>(port)};
  token.copy(greeting.token.data(), greeting.token.size());
  set_patience(line, time_to_greet);
  char answer = 0;
  if (send(line, &greeting, sizeof greeting, MSG_NOSIGNAL) < 0 || recv(line, &answer, 1, 0) != 1) {
    return fail(Fault::refused, "The pod did not answer.");
  }
  set_patience(line, {});
  return {};
}

Result<Fd> keep_knocking(const std::function<Result<Fd>()>& knock) {
  const auto deadline = std::chrono::steady_clock::now() + time_to_open;
  for (;; std::this_thread::sleep_for(between_knocks)) {
    Result<Fd> line = knock();
    if (line || std::chrono::steady_clock::now() >= deadline) return line;
  }
}

Result<Fd> open_door() {
  const char* own = std::getenv(address_variable);
  const bool is_ipv6 = own != nullptr && std::string_view(own).contains(':');
  const Addresses any = TRY(parse(is_ipv6 ? "::" : "0.0.0.0", door_port));
  Fd door = socket_for(*any);
  TRY(check(bind(*door, any->ai_addr, any->ai_addrlen), "open the pod's door"));
  TRY(check(listen(*door, SOMAXCONN), "open the pod's door"));
  return door;
}

Result<Greeting> hear_greeting(int line, const std::string& token) {
  Greeting greeting;
  set_patience(line, time_to_greet);
  if (recv(line, &greeting, sizeof greeting, MSG_WAITALL) != sizeof greeting ||
      token.size() != greeting.token.size() ||
      sodium_memcmp(token.data(), greeting.token.data(), token.size()) != 0) {
    return fail(Fault::forbidden, "That was not Tenure.");
  }
  set_patience(line, {});
  return greeting;
}

Result<> let_in(int line) { return write_all(line, "!"); }

Result<Fd> dial(const std::string& address, int port) {
  const Addresses target = TRY(parse(address, port));
  Fd line = socket_for(*target);
  set_patience(*line, time_to_connect);
  TRY(check(connect(*line, target->ai_addr, target->ai_addrlen), "connect to", address));
  set_patience(*line, {});
  return line;
}

void join(int one, int other) {
  const std::jthread back(carry, other, one);
  carry(one, other);
}

}  // namespace tenure::backends::kubernetes
