#pragma once

#include <atomic>
#include <memory>

#include "platform/batch/holds.hpp"
#include "platform/news.hpp"
#include "platform/workloads/headcount.hpp"
#include "platform/workloads/runner.hpp"
#include "platform/writer.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::platform {

// The scheduler, kept in step with the store on one side and the backend on the other. It carries
// facts in and decisions out, and holds no rule of its own.
class Live final : public State {
 public:
  Live(backends::Backend& backend, std::function<void(const Error&)> backend_lost);

  // Inputs change it directly. What it then hands out is stored and acted on for them.
  scheduler::Scheduler& scheduler() { return *scheduler_; }
  Holds& holds() { return holds_; }
  Headcount& headcount() { return headcount_; }

  // A copy that any thread may read. It is made only when asked for, and once between batches.
  std::shared_ptr<const scheduler::Scheduler> snapshot();

  News& news() { return news_; }

  // Has the next batch read the backend's reports. Any thread may call it.
  void expect_reports() { reports_due_ = true; }

  Result<> load(const Transaction& transaction) override;
  Result<> observe(const Transaction& transaction) override;
  Result<> decide(const Transaction& transaction) override;
  Result<> save(const Transaction& transaction) override;
  void act() override;
  [[nodiscard]] std::optional<Time> next_timer() const override;

 private:
  Result<> follow_cluster();
  Result<> save_memory(const Transaction& transaction);

  backends::Backend& backend_;
  std::function<void(const Error&)> backend_lost_;
  std::unique_ptr<scheduler::Scheduler> scheduler_;
  std::shared_ptr<const scheduler::Scheduler> snapshot_;
  std::shared_ptr<const backends::Inventory> followed_;
  Runner runner_;
  Holds holds_;
  Headcount headcount_;
  News news_;
  std::string saved_memory_;          // without its clock
  std::optional<Time> next_closing_;  // of an account
  bool simulated_ = false;
  std::atomic<bool> reports_due_ = false;
};

}  // namespace tenure::platform
