#pragma once

// The judge, with the store's memory of like jobs. Each judgement and each end touches one row.

#include "platform/context.hpp"
#include "platform/length/declarations.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::platform {

// `request` has its defaults filled in.
Result<Judgement> judge_request(const Transaction& transaction, const scheduler::Site& site,
                                const scheduler::Request& request, const Declarations& declared,
                                std::optional<Length> overruling);

// Does nothing unless it is a job that has run and ended. Its attempts must be stored.
Result<> remember_run(const Transaction& transaction, const scheduler::Site& site,
                      const scheduler::Workload& workload);

// For a job that waits.
Result<> overrule_length(const Write& write, WorkloadId id, Length length);

}  // namespace tenure::platform
