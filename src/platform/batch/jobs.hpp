#pragma once

// Submitting a job, with its script, array and dependencies, and the judgement of its length.
// A script may name the project, so these check the permission to submit themselves.

#include "platform/batch/arrays.hpp"
#include "platform/context.hpp"
#include "platform/planning/foresight.hpp"
#include "platform/workloads/submission.hpp"
#include "scheduler/views.hpp"

namespace tenure::platform {

// For an array, the id is its first task's.
Result<WorkloadId> submit_job(const Write& write, const Submission& submission);

struct JobPreview {
  Foresight outlook;  // for an array, of its first task
  std::optional<scheduler::Request> request;
  std::optional<Judgement> length;
  std::vector<std::string> notes;
  std::optional<int> tasks;
};

// What `submit_job` would lead to. The command may be left out.
Result<JobPreview> preview_job(const View& view, const Submission& submission);

// Cancels the live tasks of the array that `task` is in, and gives the array's id.
Result<WorkloadId> cancel_array(const Write& write, WorkloadId task);

}  // namespace tenure::platform
