#pragma once

#include <map>
#include <mutex>

#include "backends/backend.hpp"
#include "backends/launch.hpp"
#include "demo/placeholders.hpp"

namespace tenure::demo {

// The variables by which a job tells the machines how long it lasts, and how it ends.
inline constexpr const char* seconds_variable = "DEMO_SECONDS";
inline constexpr const char* exit_variable = "DEMO_EXIT_CODE";

// A backend of machines that do not exist. It starts no process and touches no file: an attempt
// lasts as long as it says, or as its `sleep N` would, or else ten minutes. A server never ends.
class Machines final : public backends::Backend {
 public:
  explicit Machines(int nodes);

  // Starts and ends attempts, and writes their logs, as the clock now has it.
  void advance();

  [[nodiscard]] std::shared_ptr<const backends::Inventory> inventory() const override {
    return inventory_;
  }
  [[nodiscard]] std::vector<backends::CardReading> readings() const override;
  [[nodiscard]] backends::Reach& reach() const override { return placeholders_; }
  void on_change(std::function<void()> wake) override;
  void reconcile(std::span<const backends::Attempt> wanted) override;
  [[nodiscard]] Result<std::vector<backends::Report>> reports() const override;
  [[nodiscard]] Result<backends::LogPiece> read_log(WorkloadId workload, std::int64_t offset,
                                                    std::int64_t most) const override;

 private:
  struct Run {
    backends::Attempt attempt;
    backends::Report report;
    Duration length{};
    int steps = 0;  // that its log has told of
  };

  bool advance(Run& run, Time now);

  const std::shared_ptr<backends::Inventory> inventory_ = std::make_shared<backends::Inventory>();
  mutable Placeholders placeholders_;
  mutable std::mutex mutex_;
  std::function<void()> wake_;
  std::map<backends::AttemptId, Run> runs_;
  std::map<WorkloadId, std::string> logs_;
};

// The GPUs of all of them.
MilliGpu gpus_in(const backends::Inventory& inventory);

}  // namespace tenure::demo
