#pragma once

#include <memory>

#include "http/client.hpp"

namespace tenure::http {

// Fetches thousands of long replies at once, on one thread. Sinks and `done` are called on that
// thread, so they must not wait for the network. None is called once this is destroyed.
class Streams {
 public:
  using Done = std::function<void(Result<Response>)>;

  Streams();
  ~Streams();

  // As `fetch`, but it returns at once. Any thread may call it.
  void open(Request request, Fetching how, Done done);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace tenure::http
