#include "platform/batch/holds.hpp"

#include <algorithm>

#include "platform/scratch/of_workloads.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

using scheduler::Phase;

Result<HoldTerms> terms_of(const Transaction& transaction, WorkloadId hold) {
  const std::vector<HoldTerms> found = TRY(
      query_records<HoldTerms>(transaction, "SELECT terms FROM holds WHERE id = $1", {hold.value}));
  return found.at(0);
}

Result<> take_off_hold(const Transaction& transaction, WorkloadId id) {
  return transaction.db.execute("DELETE FROM held_workloads WHERE workload_id = $1", {id.value});
}

// The array's tasks that the scheduler has.
Result<store::Rows> tasks_let_go(const Transaction& transaction, WorkloadId hold) {
  return transaction.db.query(
      "SELECT id FROM array_tasks JOIN workloads ON id = workload_id WHERE array_id = $1 AND "
      "ended_at IS NULL AND NOT EXISTS (SELECT 1 FROM held_workloads h WHERE h.workload_id = id)",
      {hold.value});
}

}  // namespace

Result<> save_hold(const Transaction& transaction, WorkloadId hold, const HoldTerms& terms) {
  return transaction.db.execute("INSERT INTO holds (id, terms) VALUES ($1, $2)",
                                {hold.value, to_json_text(terms)});
}

Result<> put_on_hold(const Transaction& transaction, WorkloadId id, WorkloadId hold) {
  return transaction.db.execute("INSERT INTO held_workloads (workload_id, hold_id) VALUES ($1, $2)",
                                {id.value, hold.value});
}

Result<bool> is_held(const Transaction& transaction, WorkloadId id) {
  return !TRY(transaction.db.query("SELECT 1 FROM held_workloads WHERE workload_id = $1",
                                   {id.value}))
              .empty();
}

Result<std::vector<scheduler::Workload>> held_records(const Transaction& transaction) {
  return query_records<scheduler::Workload>(
      transaction,
      "SELECT record FROM held_workloads JOIN workloads ON id = workload_id ORDER BY id");
}

Result<std::string> why_held(const Transaction& transaction, const Workload& workload) {
  if (workload.scratch) return workload.scratch->status;
  const std::optional<ArrayTask>& task = workload.array;
  const WorkloadId hold = task ? task->id : workload.id;
  const HoldTerms terms = TRY(terms_of(transaction, hold));
  const Prospect prospect = TRY(
      Precedents(transaction)
          .prospect(terms.dependencies, hold, task ? std::optional(task->index) : std::nullopt));
  if (prospect.is != Prospect::Is::met) return prospect.reason;
  return fmt::format("It waits for its turn in array {}, which runs {} at a time.", hold.value,
                     terms.limit.value_or(most_array_tasks));
}

Result<> Holds::load(const Transaction& transaction) {
  *this = {};
  for (const store::Row& row :
       TRY(transaction.db.query("SELECT DISTINCT hold_id FROM held_workloads", {}))) {
    look_at(WorkloadId{row.integer(0)});
  }
  return {};
}

Result<> Holds::release(const Transaction& transaction, scheduler::Scheduler& scheduler) {
  for (const WorkloadId hold : std::exchange(due_, {})) TRY(release(transaction, scheduler, hold));
  return {};
}

Result<> Holds::release(const Transaction& transaction, scheduler::Scheduler& scheduler,
                        WorkloadId hold) {
  const store::Rows held = TRY(transaction.db.query(
      "SELECT h.workload_id, a.task_index FROM held_workloads h LEFT JOIN array_tasks a ON "
      "a.workload_id = h.workload_id WHERE hold_id = $1 ORDER BY h.workload_id",
      {hold.value}));
  if (held.empty()) return {};
  const HoldTerms terms = TRY(terms_of(transaction, hold));
  std::int64_t room = terms.limit.value_or(most_array_tasks);
  if (terms.limit) {
    for (const store::Row& row : TRY(tasks_let_go(transaction, hold))) {
      watchers_[WorkloadId{row.integer(0)}].insert(hold);
      --room;
    }
  }

  const bool by_task = terms.dependencies.differ_by_task();
  Precedents precedents(transaction);
  std::optional<Prospect> prospect;
  for (const store::Row& row : held) {
    const WorkloadId id{row.integer(0)};
    if (!prospect || by_task) {
      const auto index = row.is_null(1) ? std::nullopt : std::optional<int>(row.integer(1));
      prospect = TRY(precedents.prospect(terms.dependencies, hold, index));
      for (const WorkloadId hinge : prospect->hinges) watchers_[hinge].insert(hold);
    }
    if (prospect->is == Prospect::Is::impossible) {
      TRY(end(transaction, id, Phase::failed, prospect->reason));
    } else if (prospect->is == Prospect::Is::met && room-- > 0) {
      const Prospect storage = TRY(provide_scratch(transaction, id));
      if (terms.limit || storage.is == Prospect::Is::awaited) watchers_[id].insert(hold);
      if (storage.is == Prospect::Is::met) TRY(hand_over(transaction, scheduler, id));
      if (storage.is == Prospect::Is::impossible)
        TRY(end(transaction, id, Phase::failed, storage.reason));
    }
  }
  return {};
}

// The site may have changed since it was submitted.
Result<> Holds::hand_over(const Transaction& transaction, scheduler::Scheduler& scheduler,
                          WorkloadId id) {
  const scheduler::Workload record = TRY(record_of(transaction, id));
  const Result<> taken = record.progress.attempt == 0 ? scheduler.submit(id, record.request)
                                                      : scheduler.rerun(record, record.request);
  if (taken) return take_off_hold(transaction, id);
  return end(transaction, id, Phase::failed,
             "When its turn came, it was refused: " + taken.error().message);
}

Result<> Holds::cancel(const Transaction& transaction, scheduler::Scheduler& scheduler,
                       WorkloadId id) {
  return TRY(is_held(transaction, id)) ? end(transaction, id, Phase::cancelled)
                                       : scheduler.cancel(id);
}

Result<> Holds::end(const Transaction& transaction, WorkloadId id, Phase phase,
                    std::string failure) {
  scheduler::Workload record = TRY(record_of(transaction, id));
  TRY(take_off_hold(transaction, id));
  record.progress.phase = phase;
  record.progress.failure = std::move(failure);
  ended_.push_back(std::move(record));
  return {};
}

void Holds::follow(scheduler::Changes& changes) {
  std::ranges::move(std::exchange(ended_, {}), std::back_inserter(changes.workloads));
  for (const scheduler::Workload& workload : changes.workloads) reconsider(workload.id);
}

void Holds::reconsider(WorkloadId id) {
  if (auto watching = watchers_.extract(id)) due_.merge(watching.mapped());
}

}  // namespace tenure::platform
