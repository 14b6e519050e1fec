#include "platform/workloads/suggestions.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "platform/cluster/admissions.hpp"
#include "platform/length/history.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {

Result<> apply_suggestion(const Write& write, WorkloadId id, const std::string& flags) {
  scheduler::Scheduler& scheduler = *TRY(scheduler_of_live(write, id));
  const scheduler::Request old = TRY(record_of(write, id)).request;
  if (old.kind == scheduler::Kind::service) {
    return fail(Fault::conflict, "workload {} is a replica; change its service instead", id.value);
  }
  if (is_deployed(old.kind)) {
    return fail(Fault::conflict, "workload {} is part of a deployment; change that instead",
                id.value);
  }
  const auto offered = TRY(scheduler.why(id)).suggestions;
  const auto chosen = std::ranges::find(offered, flags, &scheduler::Suggestion::flags);
  if (chosen == offered.end()) {
    return fail(Fault::conflict, "{} is not suggested for workload {} now; ask again why it waits",
                in_quotes(flags), id.value);
  }
  const scheduler::Request& request = chosen->request;
  TRY(submitter_in(write, request.user, {.project = request.project, .pool = request.pool}));

  // So that a rerun asks for the same.
  Job job = TRY(job_of(write, id));
  job.size.workers = request.workers;
  job.size.gpus = request.gpus;
  if (job.size.cpus) job.size.cpus = request.cpus;
  if (job.size.memory) job.size.memory = request.memory;
  if (job.length && request.time_limit != old.time_limit) {
    const Judgement length = TRY(judge_request(write, scheduler.site(), request, {}, {}));
    if (length.verdict == Length::short_) job.length = length;
  }
  TRY(save_job(write, id, job));
  return scheduler.restart(id, request);
}

}  // namespace tenure::platform
