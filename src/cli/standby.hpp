#pragma once

#include <csignal>
#include <future>

#include "http/server.hpp"

namespace tenure::cli {

// Keeps a server's address answering 503 for as long as another server leads, so that a proxy in
// front of both sends every request to the leader.
class Standby {
 public:
  Standby(http::Server& server, const sigset_t& stop_signals)
      : server_(server), stop_signals_(stop_signals) {}

  // Pauses briefly, and says the first time that it stands by. False if told to stop.
  bool wait();

  // Has `service` answer from now on. Call it once, whether or not there was a wait.
  void take_over(http::Service service);

 private:
  http::Server& server_;
  sigset_t stop_signals_;
  bool waited_ = false;
  std::promise<http::Service> service_;
};

}  // namespace tenure::cli
