#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string_view>
#include <vector>

#include "http/message.hpp"

namespace tenure::http {

// Takes a reply piece by piece, as it arrives.
using Sink = std::function<void(std::string_view)>;

// In PEM. What is empty is not used.
struct Keys {
  std::string authorities;  // trusted in place of the system's
  std::string certificate;  // the client's own, with its chain
  std::string key;
};

// For a WebSocket whose far end is no `Tunnel`, and gives its messages a meaning. Such a one cannot
// be closed in one direction only.
struct Dialect {
  std::function<std::string(std::string_view message)> bytes_of;
  std::function<std::vector<std::string>(std::string_view bytes)> messages_for;
};

struct Fetching {
  Sink sink;            // if set, the body of a successful reply goes there, and may take any time
  std::string ca_file;  // if set, the certificates that are trusted in place of the system's
  std::chrono::seconds patience{120};
  // If set, it gives the request's body piece by piece, and an empty piece at the end.
  std::function<Result<std::string>()> source;
  std::shared_ptr<const Keys> keys;
  std::stop_token stop;     // ends it within a second
  bool keep_alive = false;  // the thread keeps the connection, for its next request
  std::optional<Dialect> dialect;
};

// Sends `request` and waits for the reply, whatever its status. No reply, or a broken one, is
// `Fault::unavailable`. A server whose certificate is not trusted is `Fault::forbidden`.
Result<Response> fetch(const Request& request, const Fetching& how = {});

// Opens a WebSocket to a `Tunnel`. If the status is 101, the reply's `tunnel` has a stream socket
// that leads to the far end, for as long as it is open. Errors are as for `fetch`.
Result<Response> open_tunnel(const Request& request, const Fetching& how = {});

// Gives tunnels whose sockets are closed a moment to end. A thread carries each, and exiting would
// tear its libraries down under it.
void await_tunnels();

}  // namespace tenure::http
