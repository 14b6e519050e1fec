#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "http/message.hpp"
#include "http/url.hpp"

namespace tenure::http {

struct Limits {
  std::uint32_t header_bytes = 16 << 10;
  std::uint64_t body_bytes = 4 << 20;
  // For a whole request to arrive, and for each piece of a reply to be taken.
  std::chrono::milliseconds patience = std::chrono::seconds(30);
  std::size_t handlers = 32;  // that run at once; one client gets half of them at most
};

struct Service {
  // May block. It is called from several threads at once.
  std::function<Response(const Request&)> answer;
  // Words the reply to a request that could not be read, or whose handler threw.
  std::function<Response(const Error&)> refuse;
  // Optional, and must not block. Given a request without its body, it says whether `answer` is to
  // have it so, for an `Intake` or a `Proxy` to take the body, with no limit on its size.
  std::function<bool(const Request&)> leaves_body;
};

// In PEM. The chain begins with the server's own certificate.
struct Certificate {
  std::string chain;
  std::string key;
};

class Server {
 public:
  // Takes the address. Connections wait until `start`. Port 0 picks a free one. With a certificate,
  // it speaks only TLS 1.2 and later.
  static Result<std::unique_ptr<Server>> listen(const Address& address, const Limits& limits = {},
                                                const std::optional<Certificate>& certificate = {});

  // Waits for the handlers that are running, and closes every connection.
  virtual ~Server() = default;

  // Serves in the background. Call it once.
  virtual void start(Service service) = 0;

  [[nodiscard]] virtual Address address() const = 0;
};

// The standard phrase for a status: "Not Found".
std::string reason_phrase(int status);

}  // namespace tenure::http
