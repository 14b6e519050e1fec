#include "platform/requests/history.hpp"

#include "platform/clock.hpp"
#include "platform/requests/table.hpp"
#include "platform/workloads/workload.hpp"

namespace tenure::platform {
namespace {

constexpr std::chrono::days period{90};
constexpr std::size_t most_requests = 10;

// GPUs held over time, within a period.
class Tally {
 public:
  Tally(Time since, Time now) : since_(since), now_(now) {}

  // With no end, they are still held.
  void add(MilliGpu gpus, Time start, std::optional<Time> end) {
    start = std::max(start, since_);
    if (end && *end <= start) return;
    steps_[start] += gpus;
    if (end) steps_[*end] -= gpus;
    const std::chrono::duration<double, std::ratio<3600>> length = end.value_or(now_) - start;
    hours_ += std::max(length.count(), 0.0) * static_cast<double>(gpus.value) / one_gpu.value;
  }

  [[nodiscard]] double hours() const { return hours_; }

  [[nodiscard]] MilliGpu peak() const {
    MilliGpu held;
    MilliGpu most;
    for (const auto& [time, step] : steps_) most = std::max(most, held += step);
    return most;
  }

 private:
  Time since_;
  Time now_;
  std::map<Time, MilliGpu> steps_;
  double hours_ = 0;
};

}  // namespace

Result<GroupHistory> history_of(const Transaction& transaction, const std::string& group,
                                const std::string& pool) {
  const Time since = transaction.now - period;
  const store::Values scope{group, pool, stored(since)};
  Tally used(since, transaction.now);
  Tally borrowed = used;
  Tally lent = used;
  for (const Attempt& attempt : TRY(query_records<Attempt>(
           transaction,
           "SELECT a.record FROM workloads w JOIN attempts a ON a.workload_id = w.id "
           "WHERE w.group_name = $1 AND w.pool = $2 AND coalesce(w.ended_at, $3) >= $3",
           scope))) {
    used.add(attempt.each.gpus * std::ssize(attempt.placement), attempt.placed_at,
             attempt.ended_at);
  }
  for (const scheduler::Loan& loan : TRY(query_records<scheduler::Loan>(
           transaction,
           "SELECT record FROM loans "
           "WHERE $1 IN (lender, borrower) AND pool = $2 AND coalesce(ended_at, $3) >= $3",
           scope))) {
    (loan.lender == group ? lent : borrowed).add(loan.gpus, loan.start, loan.end);
  }
  std::vector<ResourceRequest> requests = TRY(budget_requests(transaction, group));
  std::erase_if(requests, [&](const ResourceRequest& request) { return request.pool != pool; });
  requests.resize(std::min(requests.size(), most_requests));
  return GroupHistory{since, used.hours(), borrowed.hours(), lent.hours(), used.peak(), requests};
}

}  // namespace tenure::platform
