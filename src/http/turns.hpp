#pragma once

#include <deque>
#include <unordered_map>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include "http/wire.hpp"

namespace tenure::http {

// Lets each client have only so many handlers at once, so that its flood waits behind itself and
// not in front of others. Only the network's thread may use it.
class Turns {
 public:
  explicit Turns(std::size_t most) : most_(most) {}

  awaitable<void> take(std::string client) {
    Line& line = lines_[client];
    if (line.taken < most_) {
      ++line.taken;
      co_return;
    }
    asio::steady_timer call(co_await asio::this_coro::executor,
                            asio::steady_timer::time_point::max());
    line.waiting.push_back(&call);
    boost::system::error_code cancelled;
    co_await call.async_wait(asio::redirect_error(use_awaitable, cancelled));
  }

  void give_back(const std::string& client) {
    Line& line = lines_[client];
    if (!line.waiting.empty()) {
      line.waiting.front()->cancel();
      line.waiting.pop_front();
    } else if (--line.taken == 0) {
      lines_.erase(client);
    }
  }

 private:
  struct Line {
    std::size_t taken = 0;
    std::deque<asio::steady_timer*> waiting;
  };

  std::size_t most_;
  std::unordered_map<std::string, Line> lines_;
};

}  // namespace tenure::http
