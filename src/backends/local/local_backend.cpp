#include "backends/local/local_backend.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <mutex>
#include <thread>

#include "backends/local/log.hpp"
#include "backends/local/quiet_thread.hpp"
#include "backends/local/records.hpp"
#include "backends/reach.hpp"

namespace tenure::backends {
namespace {

class LocalBackend final : public Backend {
 public:
  LocalBackend(Inventory inventory, std::unique_ptr<CardWatch> watch, DataFolder data,
               LauncherProcess launcher, std::unique_ptr<Errands> errands,
               std::unique_ptr<Reach> reach)
      : inventory_(std::make_shared<Inventory>(std::move(inventory))),
        watch_(std::move(watch)),
        data_(std::move(data)),
        launcher_(std::move(launcher)),
        errands_(std::move(errands)),
        reach_(std::move(reach)) {
    listener_ = start_quiet_thread([this] { listen(); });
  }

  ~LocalBackend() override {
    LocalBackend::on_change({});
    shutdown(*launcher_.socket, SHUT_WR);
    listener_.join();
    waitpid(launcher_.pid, nullptr, 0);
  }

  [[nodiscard]] std::shared_ptr<const Inventory> inventory() const override { return inventory_; }

  [[nodiscard]] std::vector<CardReading> readings() const override { return watch_->readings(); }

  [[nodiscard]] Reach& reach() const override { return *reach_; }

  [[nodiscard]] const Files* files() const override { return files_.get(); }

  void on_change(std::function<void()> wake) override {
    watch_->on_change(wake);
    const std::scoped_lock lock(wake_mutex_);
    wake_ = std::move(wake);
  }

  void reconcile(std::span<const Attempt> wanted) override {
    const std::scoped_lock sending(send_mutex_);
    Deadlines deadlines;
    for (const Attempt& attempt : wanted) deadlines[attempt.id] = attempt.kill_at;
    if (deadlines == sent_) return;

    Wanted request;
    {
      const std::scoped_lock lock(state_mutex_);
      std::erase_if(reports_, [&](const auto& entry) { return !deadlines.contains(entry.first); });
      for (const auto& [id, launch, kill_at, has_started] : wanted) {
        const bool is_new = reports_.try_emplace(id, Report{.id = id}).second;
        request.push_back({id, is_new ? std::optional(*launch) : std::nullopt, kill_at});
      }
    }
    sent_ = std::move(deadlines);
    // If the launcher is gone, the listener says so.
    std::ignore = send_message(*launcher_.socket, encode(request));
  }

  [[nodiscard]] Result<std::vector<Report>> reports() const override {
    const std::scoped_lock lock(state_mutex_);
    if (launcher_gone_) {
      return fail(Fault::unavailable,
                  "The launcher process has ended, so no work can be started or stopped. Running "
                  "work goes on. Start the server again.");
    }
    std::vector<Report> all;
    for (const auto& [id, report] : reports_) all.push_back(report);
    return all;
  }

  [[nodiscard]] Result<LogPiece> read_log(WorkloadId workload, std::int64_t offset,
                                          std::int64_t most) const override {
    return read_log_piece(*data_.work, log_file(workload), offset, most);
  }

  [[nodiscard]] Result<> discard_log(WorkloadId workload) const override {
    TRY(errands_->run({.file = FileErrand{FileVerb::discard_log, {.workload = workload}}}));
    return {};
  }

 private:
  using Deadlines = std::map<AttemptId, std::optional<Time>>;

  // Never waits on the sender, so the launcher can always write, and the two cannot deadlock.
  void listen() {
    for (bool gone = false; !gone;) {
      const auto record = decode<Record>(receive_message(*launcher_.socket).value_or(""));
      {
        const std::scoped_lock lock(state_mutex_);
        gone = launcher_gone_ = !record;
        if (record && reports_.contains(record->report.id)) {
          reports_[record->report.id] = record->report;
        }
      }
      const std::scoped_lock lock(wake_mutex_);
      if (wake_) wake_();
    }
  }

  const std::shared_ptr<const Inventory> inventory_;
  const std::unique_ptr<CardWatch> watch_;
  const DataFolder data_;
  const LauncherProcess launcher_;
  const std::unique_ptr<Errands> errands_;
  const std::unique_ptr<Files> files_ = make_local_files(*errands_);
  const std::unique_ptr<Reach> reach_;

  std::mutex send_mutex_;
  std::optional<Deadlines> sent_;

  mutable std::mutex state_mutex_;
  std::map<AttemptId, Report> reports_;
  bool launcher_gone_ = false;

  std::mutex wake_mutex_;
  std::function<void()> wake_;

  std::thread listener_;
};

}  // namespace

std::unique_ptr<Backend> make_local_backend(Inventory inventory, std::unique_ptr<CardWatch> watch,
                                            DataFolder data, LauncherProcess launcher,
                                            std::unique_ptr<Errands> errands,
                                            std::unique_ptr<Reach> reach) {
  return std::make_unique<LocalBackend>(std::move(inventory), std::move(watch), std::move(data),
                                        std::move(launcher), std::move(errands), std::move(reach));
}

}  // namespace tenure::backends
