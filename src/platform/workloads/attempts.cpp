#include "platform/workloads/attempts.hpp"

#include "platform/records.hpp"

namespace tenure::platform {

Result<Attempt> find_attempt(const Transaction& transaction, backends::AttemptId id) {
  if (id.number == 0) return Attempt{};
  const std::vector<Attempt> found = TRY(query_records<Attempt>(
      transaction, "SELECT record FROM attempts WHERE workload_id = $1 AND number = $2",
      {id.workload.value, std::int64_t{id.number}}));
  return found.empty() ? Attempt{} : found.front();
}

Result<std::vector<Attempt>> attempts_of(const Transaction& transaction, WorkloadId id) {
  return query_records<Attempt>(
      transaction, "SELECT record FROM attempts WHERE workload_id = $1 ORDER BY number",
      {id.value});
}

Result<> save_attempt(const Transaction& transaction, WorkloadId id, const Attempt& attempt) {
  return transaction.db.execute(
      "INSERT INTO attempts (workload_id, number, record) VALUES ($1, $2, $3) "
      "ON CONFLICT (workload_id, number) DO UPDATE SET record = excluded.record",
      {id.value, std::int64_t{attempt.number}, to_json_text(attempt)});
}

Result<> amend_attempt(const Transaction& transaction, backends::AttemptId id,
                       const std::function<void(Attempt&)>& amend) {
  Attempt attempt = TRY(find_attempt(transaction, id));
  if (attempt.number == 0) return {};
  amend(attempt);
  return save_attempt(transaction, id.workload, attempt);
}

}  // namespace tenure::platform
