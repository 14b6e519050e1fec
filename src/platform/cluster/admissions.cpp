#include "platform/cluster/admissions.hpp"

namespace tenure::platform {
namespace {

template <class Test>
const Admitted* live_one(const std::vector<Admitted>& admitted, Test test) {
  const auto found = std::ranges::find_if(
      admitted, [&](const Admitted& one) { return !has_ended(one.state) && test(one); });
  return found != admitted.end() ? &*found : nullptr;
}

}  // namespace

Result<std::vector<Admitted>> all_admitted(const Transaction& transaction) {
  std::vector<Admitted> admitted;
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT a.record, w.id, w.state FROM admissions a CROSS JOIN workloads w "
           "WHERE w.id = a.workload_id ORDER BY a.workload_id",
           {}))) {
    admitted.push_back({TRY(decode_record<Admission>(row.text(0))),
                        {row.integer(1)},
                        TRY(parse_word<WorkloadState>(row.text(2)))});
  }
  return admitted;
}

Result<> save_admission(const Transaction& transaction, WorkloadId id, const Admission& admission) {
  return transaction.db.execute("INSERT INTO admissions (workload_id, record) VALUES ($1, $2)",
                                {id.value, to_json_text(admission)});
}

Result<> forget_admission(const Transaction& transaction, WorkloadId id) {
  return transaction.db.execute("DELETE FROM admissions WHERE workload_id = $1", {id.value});
}

const Admitted* holder_of(const std::vector<Admitted>& admitted, backends::ClaimId claim) {
  return live_one(admitted,
                  [&](const Admitted& one) { return one.pod.empty() && one.claim == claim; });
}

const Admitted* admitted_for(const std::vector<Admitted>& admitted, const std::string& uid) {
  return live_one(admitted, [&](const Admitted& one) { return one.uid == uid; });
}

Result<> equip_deployed(const Transaction& transaction, WorkloadId id, backends::Launch& launch) {
  for (const Admission& admission : TRY(query_records<Admission>(
           transaction, "SELECT record FROM admissions WHERE workload_id = $1", {id.value}))) {
    launch.claim = admission.claim;
    if (!admission.pod.empty()) launch.pod = {admission.pod, admission.uid};
  }
  return {};
}

}  // namespace tenure::platform
