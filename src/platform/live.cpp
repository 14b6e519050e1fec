#include "platform/live.hpp"

#include <utility>

#include "platform/cards/health.hpp"
#include "platform/identity/closing.hpp"
#include "platform/length/history.hpp"
#include "platform/loans/ledger.hpp"
#include "platform/notifications/of_work.hpp"
#include "platform/records.hpp"
#include "platform/scratch/of_workloads.hpp"
#include "platform/site/applied.hpp"
#include "platform/site/machines.hpp"
#include "platform/storage/archive.hpp"
#include "platform/usage/meter.hpp"
#include "platform/workloads/attempts.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

constexpr const char* memory_document = "scheduler";

}  // namespace

Live::Live(backends::Backend& backend, std::function<void(const Error&)> backend_lost)
    : backend_(backend), backend_lost_(std::move(backend_lost)) {}

std::shared_ptr<const scheduler::Scheduler> Live::snapshot() {
  if (!snapshot_) snapshot_ = std::make_shared<const scheduler::Scheduler>(*scheduler_);
  return snapshot_;
}

Result<> Live::load(const Transaction& transaction) {
  const std::shared_ptr<const backends::Inventory> known = backend_.inventory();
  const backends::Inventory& inventory = *known;
  followed_.reset();
  scheduler::Site site = TRY(load_site(transaction, inventory));
  const std::optional<std::string> stored = TRY(load_document(transaction, memory_document));
  scheduler::Memory memory{.now = transaction.now};
  if (stored) memory = TRY(decode_record<scheduler::Memory>(*stored));
  // The first readings say which still hold.
  for (scheduler::Condition& condition : memory.conditions) condition.foreign.clear();
  const std::vector<scheduler::Workload> workloads = TRY(live_records(transaction));

  scheduler_ = std::make_unique<scheduler::Scheduler>(
      TRY(scheduler::Scheduler::restore(std::move(site), memory, workloads)));
  saved_memory_.clear();
  headcount_ = {};
  simulated_ = is_simulated(inventory);
  expect_reports();
  TRY(holds_.load(transaction));
  return runner_.load(transaction, workloads);
}

Result<> Live::observe(const Transaction& transaction) {
  snapshot_.reset();
  scheduler_->advance(transaction.now);
  if (reports_due_.exchange(false)) {
    const Result<std::vector<backends::Report>> reports = backend_.reports();
    if (!reports) {
      backend_lost_(reports.error());
      return std::unexpected(reports.error());
    }
    TRY(follow_cluster());
    // First, so that work that a card took down with it is run again, and does not count as failed.
    if (!simulated_ && TRY(heed_readings(transaction, backend_.readings(), *scheduler_))) {
      news_.note("nodes");
      scheduler_->decide();
      TRY(save(transaction));
    }
    if (!reports->empty()) news_.note("workloads");
    for (const backends::Report& report : *reports) {
      TRY(runner_.take(transaction, report, *scheduler_));
    }
  }
  return save(transaction);
}

Result<> Live::follow_cluster() {
  const std::shared_ptr<const backends::Inventory> inventory = backend_.inventory();
  if (!inventory->is_cluster || std::exchange(followed_, inventory) == inventory) return {};
  news_.note("nodes");
  return follow_machines(*scheduler_, *inventory);
}

Result<> Live::decide(const Transaction& transaction) {
  next_closing_ = TRY(stop_work_of_closed_accounts(transaction, *scheduler_, holds_));
  // What is decided may let held work go, which calls for more decisions.
  do {
    TRY(holds_.release(transaction, *scheduler_));
    scheduler_->decide();
    TRY(save(transaction));
  } while (holds_.any_due());
  TRY(news_.note_audited(transaction));
  return save_memory(transaction);
}

Result<> Live::save(const Transaction& transaction) {
  scheduler::Changes changes = scheduler_->take_changes();
  holds_.follow(changes);
  if (!changes.workloads.empty()) news_.note("workloads");
  if (!changes.loans.empty()) news_.note("loans");
  for (const scheduler::Workload& workload : changes.workloads) {
    TRY(runner_.follow(transaction, workload));
    if (workload.ended() && backend_.files() != nullptr) TRY(wind_up(transaction, workload));
    if (workload.ended()) TRY(finish_scratch(transaction, workload));
    TRY(save_record(transaction, workload, simulated_));
    TRY(meter_work(transaction, scheduler_->site(), workload));
    TRY(remember_run(transaction, scheduler_->site(), workload));
  }
  for (const scheduler::Decision& decision : changes.decisions) {
    if (decision.verb != scheduler::Decision::Verb::evicting) continue;
    TRY(amend_attempt(transaction, {decision.workload, decision.attempt},
                      [&](Attempt& attempt) { attempt.notice = decision.notice; }));
  }
  for (const scheduler::Loan& loan : changes.loans) TRY(save_loan(transaction, loan));
  return tell_of_changes(transaction, news_, changes);
}

// The passing of time alone is not worth a write to disk.
Result<> Live::save_memory(const Transaction& transaction) {
  scheduler::Memory memory = scheduler_->memory();
  const Time now = std::exchange(memory.now, {});
  std::string timeless = to_json_text(memory);
  if (timeless == saved_memory_) return {};
  saved_memory_ = std::move(timeless);
  memory.now = now;
  return save_document(transaction, memory_document, to_json_text(memory));
}

void Live::act() {
  runner_.reconcile(backend_);
  news_.publish();
}

std::optional<Time> Live::next_timer() const {
  const std::optional<Time> deadline = scheduler_->next_deadline();
  return deadline && (!next_closing_ || deadline < next_closing_) ? deadline : next_closing_;
}

}  // namespace tenure::platform
