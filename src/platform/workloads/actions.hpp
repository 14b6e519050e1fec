#pragma once

// What people do with workloads. The scheduler judges each; this keeps the store in step.

#include "platform/context.hpp"
#include "platform/planning/foresight.hpp"
#include "platform/workloads/submission.hpp"
#include "platform/workloads/table.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::platform {

inline constexpr Permission submit_workloads{"workloads.submit"};
inline constexpr Permission manage_workloads{"workloads.manage"};

// The steps of `submit`. What the scheduler is to be asked for, if it would take that:
Result<scheduler::Request> vet(const Write& write, const Submission& submission,
                               scheduler::Kind kind = scheduler::Kind::job);
// Its rows in the store, with what `job` adds:
Result<WorkloadId> enter(const Write& write, Submission submission,
                         const scheduler::Request& request, Job job = {});
// And its place in a lane:
Result<> offer(const Write& write, WorkloadId id, const scheduler::Request& request);

// The request with its defaults filled in, if the scheduler would take it.
Result<scheduler::Request> accepted(const Write& write, const scheduler::Request& request);

// For a plain command. batch/jobs.hpp also takes scripts, arrays and dependencies.
Result<WorkloadId> submit(const Write& write, const Submission& submission,
                          scheduler::Kind kind = scheduler::Kind::job);

// What `submit` would lead to. The command may be left out.
Result<Foresight> dry_run(const View& view, const Submission& submission,
                          scheduler::Kind kind = scheduler::Kind::job);

// What the scheduler is asked for.
Result<scheduler::Request> request_of(const Submission& submission, const Caller& caller,
                                      const scheduler::Site& site, scheduler::Kind kind);

// The user as a caller, for work that is started on their behalf. Refused if they could not do so.
Result<Caller> submitter_in(const Transaction& transaction, const std::string& user,
                            const Target& target);

// Runs a live or ended workload again, with the parts of its size that `change` gives.
Result<> run_again(const Write& write, WorkloadId id, const Size& change);

// An ended workload is `Fault::conflict`.
Result<> cancel(const Write& write, WorkloadId id);

// The scheduler, for a change to a workload that it has. An ended or held one is `Fault::conflict`.
Result<scheduler::Scheduler*> scheduler_of_live(const Write& write, WorkloadId id);

// Why a workload waits, how it runs, or how it ended.
Result<Foresight> explain(const View& view, WorkloadId id);
// For a write's answer. It has no forecast or suggestions, and takes no longer when much waits.
Result<Foresight> explain_briefly(const Read& read, Live& live, const Workload& workload);

}  // namespace tenure::platform
