#pragma once

#include <mutex>

#include "forecast/experience.hpp"
#include "forecast/start.hpp"
#include "platform/context.hpp"

namespace tenure::platform {

using Starts = std::map<WorkloadId, forecast::Start>;

// Makes one forecast at a time, on the thread that asks and from a view's copy of the scheduler, so
// no decision waits for it. Each is bounded in time, and a costly one is kept for a while. While
// another is being made, it may give nothing.
class Forecaster {
 public:
  Result<std::optional<forecast::Start>> of_waiting(const View& view, WorkloadId id);
  Result<std::optional<forecast::Start>> of_request(const View& view,
                                                    const scheduler::Request& request);
  Result<Starts> of_all_waiting(const View& view);

  // Of running work.
  Result<std::map<WorkloadId, Time>> likely_ends(const View& view);

 private:
  using Clock = std::chrono::steady_clock;
  struct Kept {
    Starts starts;
    Clock::time_point until;
  };

  // `subject` says what it may be kept as.
  Result<Starts> starts(const View& view, const scheduler::Scheduler& scheduler,
                        const std::vector<WorkloadId>& ids, std::optional<WorkloadId> subject);
  Result<> catch_up(const Transaction& transaction);

  std::timed_mutex mutex_;
  forecast::Experience experience_;
  std::int64_t last_run_ = 0;
  std::int64_t last_arrival_ = 0;
  std::map<WorkloadId, Kept> kept_;
};

}  // namespace tenure::platform
