#include "platform/workloads/actions.hpp"

#include "backends/backend.hpp"
#include "backends/cluster.hpp"
#include "platform/apps/apps.hpp"
#include "platform/cluster/admissions.hpp"
#include "platform/cluster/images.hpp"
#include "platform/identity/users.hpp"
#include "platform/live.hpp"
#include "platform/planning/forecaster.hpp"
#include "platform/scratch/of_workloads.hpp"
#include "platform/scratch/stock.hpp"
#include "platform/site/machines.hpp"
#include "platform/storage/archive.hpp"
#include "platform/storage/mounts.hpp"
#include "platform/workloads/sizing.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

std::string hint_for(const Read& read, const scheduler::Request& request) {
  return request.gpus ? no_gpu_hint(*read.backend.inventory()) : "";
}

// The scheduler's verdict on a request, with what only the server can know.
template <class T>
Result<T> with_hint(Result<T> verdict, const Read& read, const scheduler::Request& request) {
  if (!verdict && verdict.error().fault == Fault::refused) {
    add_sentence(verdict.error().message, hint_for(read, request));
  }
  return verdict;
}

// Work runs as its submitter, whoever asks for it again.
Result<> check_still_allowed(const Write& write, const scheduler::Workload& record) {
  // A new project of the same name must not come to see it.
  const store::Rows attached =
      TRY(write.db.query("SELECT id FROM workloads WHERE id = $1 AND project = $2",
                         {record.id.value, record.request.project}));
  if (attached.empty())
    return fail(Fault::refused, "its project {} has been deleted", record.request.project);
  if (is_deployed(record.request.kind)) {
    return fail(Fault::conflict, "workload {} is part of a deployment; change that instead",
                record.id.value);
  }
  if (record.request.kind != scheduler::Kind::job) TRY(check_app_has(write, record.id));
  TRY(submitter_in(write, record.request.user, {record.id, record.request.project}));
  return {};
}

// Work goes to the node that has its volume, where one has.
Result<scheduler::Request> placed(const Read& read, scheduler::Request request,
                                  const Surroundings& asked) {
  const backends::Cluster* cluster = read.backend.cluster();
  if (cluster == nullptr) return request;
  for (const backends::Disk& disk : TRY(one_node_disks(read, request.project, asked))) {
    const std::optional<std::string> node = cluster->node_of(disk.name);
    if (node && request.node && request.node != node) {
      return fail(Fault::refused,
                  "its fast-rwo volumes are on nodes {} and {}, and it can mount only one node's",
                  *request.node, *node);
    }
    if (node) request.node = node;
  }
  return request;
}

Result<Workload> find_live(const Transaction& transaction, WorkloadId id) {
  Workload workload = TRY(find_workload(transaction, id));
  if (!has_ended(workload.state)) return workload;
  return fail(Fault::conflict, "workload {} has already ended ({})", id.value,
              to_word(workload.state));
}

Result<Foresight> explain_with(
    const Read& read, const Workload& workload,
    const std::function<Result<scheduler::Explanation>()>& scheduler_says) {
  if (workload.held) return Foresight{{.reason = TRY(why_held(read, workload))}};
  if (!has_ended(workload.state)) {
    Foresight explanation{TRY(scheduler_says())};
    if (is_deployed(workload.kind)) explanation.suggestions.clear();  // none could be applied
    if (workload.reason) explanation.reason = *workload.reason + " " + explanation.reason;
    return explanation;
  }
  std::string reason = fmt::format("It has ended ({})", to_word(workload.state));
  if (workload.exit_code) reason += fmt::format(", with exit code {}", *workload.exit_code);
  reason += workload.reason ? ". " + *workload.reason : ".";
  if (workload.scratch && workload.scratch->status != workload.reason) {
    reason += " " + workload.scratch->status;
  }
  return Foresight{{.outlook = scheduler::Outlook::ended, .reason = reason}};
}

}  // namespace

Result<scheduler::Request> request_of(const Submission& submission, const Caller& caller,
                                      const scheduler::Site& site, scheduler::Kind kind) {
  if (submission.project == "") {
    return fail(Fault::invalid, "project is empty; name one, or leave it out for '{}'", first_name);
  }
  return sized({.project = submission.project.value_or(std::string(first_name)),
                .user = caller.name,
                .pool = submission.pool.value_or(""),
                .queue = submission.queue.value_or(""),
                .kind = kind,
                .tier = submission.tier.value_or(scheduler::Tier::quota),
                .protected_ = submission.protected_,
                .urgency = submission.urgency.value_or(scheduler::Urgency::normal),
                .models = submission.models,
                .device_class = submission.device_class,
                .time_limit = submission.time_limit,
                .expected_run = submission.expected_run,
                .grace = submission.grace,
                .auto_queue = submission.auto_queue},
               submission, site);
}

Result<Caller> submitter_in(const Transaction& transaction, const std::string& user,
                            const Target& target) {
  const User found = TRY(find_user(transaction, user));
  TRY(check_active(found));
  Caller submitter{user, std::string(to_word(found.role))};
  if (TRY(holds(transaction, submitter, submit_workloads, target))) return submitter;
  return fail(Fault::refused, "it would run as {}, who may no longer submit to project {}", user,
              target.project);
}

Result<scheduler::Request> vet(const Write& write, const Submission& submission,
                               scheduler::Kind kind) {
  TRY(check_runnable(submission));
  const scheduler::Site& site = write.live.scheduler().site();
  scheduler::Request asked = TRY(request_of(submission, write.caller, site, kind));
  return accepted(write, TRY(placed(write, std::move(asked), submission)));
}

Result<WorkloadId> enter(const Write& write, Submission submission,
                         const scheduler::Request& request, Job job) {
  // So that a rerun has the same image, whatever the site's default is by then.
  submission.image = TRY(image_for(write, submission));
  TRY(write.live.headcount().let_in(write, request.user));
  const WorkloadId id = TRY(insert_workload(write, submission, std::move(job)));
  TRY(reserve_storage(write, id, request, submission));
  return id;
}

Result<> offer(const Write& write, WorkloadId id, const scheduler::Request& request) {
  return with_hint(write.live.scheduler().submit(id, request), write, request);
}

Result<scheduler::Request> accepted(const Write& write, const scheduler::Request& request) {
  return with_hint(write.live.scheduler().vet(request), write, request);
}

Result<WorkloadId> submit(const Write& write, const Submission& submission, scheduler::Kind kind) {
  if (submission.script || submission.array || submission.dependency) {
    return fail(Fault::invalid, "script, array and dependency are only for jobs");
  }
  const scheduler::Request request = TRY(vet(write, submission, kind));
  const WorkloadId id = TRY(enter(write, submission, request));
  TRY(offer(write, id, request));
  return id;
}

Result<Foresight> dry_run(const View& view, const Submission& submission, scheduler::Kind kind) {
  if (!submission.command.empty()) TRY(check_runnable(submission));
  const auto request = TRY(placed(
      view, TRY(request_of(submission, view.caller, view.scheduler.site(), kind)), submission));
  TRY(image_for(view, submission));
  TRY(check_storage(view, request, submission));
  Foresight outlook{TRY(view.scheduler.dry_run(request))};
  if (outlook.is_in_line() && view.forecaster != nullptr) {
    outlook.start = TRY(view.forecaster->of_request(view, request));
  }
  if (outlook.outlook == scheduler::Outlook::refused) {
    add_sentence(outlook.reason, hint_for(view, request));
  }
  return outlook;
}

Result<> run_again(const Write& write, WorkloadId id, const Size& change) {
  scheduler::Scheduler& scheduler = write.live.scheduler();
  const scheduler::Workload record = TRY(record_of(write, id));
  TRY(check_still_allowed(write, record));
  Job job = TRY(job_of(write, id));
  job.size = changed(job.size, change);
  const scheduler::Request request = TRY(sized(record.request, job.size, scheduler.site()));
  if (record.ended()) {
    TRY(write.live.headcount().let_in(write, request.user));
    job.held_since.reset();
  }
  job.cancelled_because.reset();
  const bool needs_scratch = record.ended() && job.wish;
  if (needs_scratch) {
    if (TRY(awaiting_stage_out(write)).contains(id)) {
      return fail(Fault::conflict,
                  "its last results have not been staged out; see `tenure show {}`", id.value);
    }
    job.wish = TRY(granted(write, *job.wish));
    job.scratch.reset();
  }
  TRY(save_job(write, id, job));
  const Surroundings asked = TRY(surroundings_of(write, id));
  TRY(record.ended() ? reserve_storage(write, id, request, asked)
                     : check_storage(write, request, asked));
  TRY(forget_archiving(write, id));
  if (needs_scratch || TRY(is_held(write, id))) {
    scheduler::Workload held{id, TRY(accepted(write, request)), record.progress};
    if (needs_scratch) {
      held.progress = {.submitted = write.now, .entered = write.now};
      held.progress.attempt = record.progress.attempt;
      held.progress.evictions = record.progress.evictions;
    }
    TRY(save_record(write, held, is_simulated(*write.backend.inventory())));
    if (!needs_scratch) return {};
    // It was held the first time too, so the hold's terms are there.
    const WorkloadId hold = job.array ? job.array->id : id;
    write.live.holds().look_at(hold);
    return put_on_hold(write, id, hold);
  }
  return with_hint(
      record.ended() ? scheduler.rerun(record, request) : scheduler.restart(id, request), write,
      request);
}

Result<> cancel(const Write& write, WorkloadId id) {
  TRY(find_live(write, id));
  return write.live.holds().cancel(write, write.live.scheduler(), id);
}

Result<scheduler::Scheduler*> scheduler_of_live(const Write& write, WorkloadId id) {
  if (const Workload workload = TRY(find_live(write, id)); workload.held) {
    return fail(Fault::conflict, "workload {} is held, and in no lane yet. {}", id.value,
                TRY(why_held(write, workload)));
  }
  return &write.live.scheduler();
}

Result<Foresight> explain(const View& view, WorkloadId id) {
  const Workload workload = TRY(find_workload(view, id));
  Foresight explanation = TRY(explain_with(view, workload, [&] { return view.scheduler.why(id); }));
  if (workload.state == WorkloadState::waiting && !workload.held && view.forecaster != nullptr) {
    explanation.start = TRY(view.forecaster->of_waiting(view, id));
  }
  return explanation;
}

Result<Foresight> explain_briefly(const Read& read, Live& live, const Workload& workload) {
  return explain_with(read, workload, [&] { return live.scheduler().why_briefly(workload.id); });
}

}  // namespace tenure::platform
