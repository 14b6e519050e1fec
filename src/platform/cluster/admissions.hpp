#pragma once

// The workloads that stand for deployments' pods and for the claims that they share.

#include "backends/launch.hpp"
#include "platform/records.hpp"
#include "platform/workloads/workload.hpp"

namespace tenure::platform {

struct Admission {
  std::int64_t deployment = 0;
  std::string pod;  // empty for the holder of a claim
  std::string uid;
  std::optional<backends::ClaimId> claim;
  // A holder has room for one pod, or it could be bound where no pod fits. This pod is in that
  // room.
  bool is_seated = false;
  std::string terms;  // this and the next are its deployment's, as they were
  std::string revision;
};
BOOST_DESCRIBE_STRUCT(Admission, (), (deployment, pod, uid, claim, is_seated, terms, revision))

struct Admitted : Admission {
  WorkloadId workload;
  WorkloadState state = WorkloadState::waiting;
};

// Oldest first, with those that have only just ended.
Result<std::vector<Admitted>> all_admitted(const Transaction& transaction);
Result<> save_admission(const Transaction& transaction, WorkloadId id, const Admission& admission);
Result<> forget_admission(const Transaction& transaction, WorkloadId id);

// Null unless there is a live one.
const Admitted* holder_of(const std::vector<Admitted>& admitted, backends::ClaimId claim);
const Admitted* admitted_for(const std::vector<Admitted>& admitted, const std::string& uid);

inline bool is_deployed(scheduler::Kind kind) {
  return kind == scheduler::Kind::pod || kind == scheduler::Kind::claim;
}

// Says in a launch which pod or claim it is for.
Result<> equip_deployed(const Transaction& transaction, WorkloadId id, backends::Launch& launch);

}  // namespace tenure::platform
