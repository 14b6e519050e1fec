#pragma once

#include <atomic>
#include <set>
#include <thread>

#include "backends/kubernetes/client.hpp"

namespace tenure::backends::kubernetes {

// Follows all the objects of one kind, on a thread of its own: it lists them, and then watches from
// that version for as long as the server remembers it.
class Watch {
 public:
  struct Listener {
    std::function<void(const std::string& uid, const Json& object)> changed;
    std::function<void(const std::string& uid)> gone;
  };

  // A kind that the cluster does not have reads as empty, and is asked for again now and then.
  Watch(const Client& client, const Kind& kind, const std::string& query, Listener listener);

  // The listener has heard of all that was there at some moment since the start.
  [[nodiscard]] bool has_listed() const { return has_listed_; }
  // Why not, if it has not.
  [[nodiscard]] std::optional<Error> failure() const;

  // So that several can wind down at once.
  void stop() { thread_.request_stop(); }

 private:
  void run(const std::stop_token& stop);
  Result<> list();
  Result<> follow(const std::stop_token& stop);
  void hear(const Json& event);

  const Client& client_;
  const std::string path_;
  const Listener listener_;
  std::set<std::string> known_;
  std::string version_;  // empty when it must list again
  std::atomic<bool> has_listed_ = false;
  mutable std::mutex mutex_;
  std::optional<Error> failure_;
  std::jthread thread_;
};

}  // namespace tenure::backends::kubernetes
