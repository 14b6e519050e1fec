#pragma once

// Workloads' attempts in the store.

#include "backends/backend.hpp"
#include "platform/workloads/workload.hpp"
#include "platform/writer.hpp"

namespace tenure::platform {

// One numbered 0 if there is no such attempt.
Result<Attempt> find_attempt(const Transaction& transaction, backends::AttemptId id);
Result<std::vector<Attempt>> attempts_of(const Transaction& transaction, WorkloadId id);
Result<> save_attempt(const Transaction& transaction, WorkloadId id, const Attempt& attempt);
// Does nothing if there is no such attempt.
Result<> amend_attempt(const Transaction& transaction, backends::AttemptId id,
                       const std::function<void(Attempt&)>& amend);

}  // namespace tenure::platform
