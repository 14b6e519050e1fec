#pragma once

#include <atomic>

#include "base/rest.hpp"
#include "platform/apps/probes.hpp"
#include "platform/context.hpp"

namespace tenure::platform {

// The server's own way in by the platform's doors. `action` is for the audit log.
Result<> read_as_server(Platform& platform, const std::function<Result<>(const Read&)>& work);
Result<> write_as_server(Platform& platform, std::string_view action,
                         const std::function<Result<>(const Write&)>& work);

// Watches one attempt of an app from a thread of its own, so that a workload that hangs holds up no
// other. It stores when that is ready, and then whether a replica stays so or a workspace is idle.
class Lookout {
 public:
  Lookout(Platform& platform, const backends::Backend& backend, App app, Serving serving);

  // Any thread may call it.
  void note_use(Time now) { used_at_ = now; }

  // Asks it to stop, and says whether it has; destroying it before that would wait for a probe.
  bool dismiss();

 private:
  void run(const std::stop_token& stop);
  void await_readiness(const std::stop_token& stop);
  void watch_health(const std::stop_token& stop);
  void watch_idleness(const std::stop_token& stop);
  [[nodiscard]] Result<bool> uses_its_cards(const Read& read) const;
  [[nodiscard]] bool rest_between_looks(const std::stop_token& stop, std::optional<Duration> limit,
                                        std::int64_t edition) const;
  void record(std::optional<std::string> unready);

  Platform& platform_;
  App app_;
  Serving serving_;  // as stored
  Probes probes_;
  std::atomic<Time> used_at_{};
  std::atomic<bool> done_ = false;
  std::jthread thread_;  // last, so that it stops first
};

}  // namespace tenure::platform
