#include "platform/workloads/runner.hpp"

#include <utility>

#include "backends/launch.hpp"
#include "platform/apps/apps.hpp"
#include "platform/cluster/admissions.hpp"
#include "platform/identity/users.hpp"
#include "platform/scratch/of_workloads.hpp"
#include "platform/site/applied.hpp"
#include "platform/slurm/start.hpp"
#include "platform/storage/mounts.hpp"
#include "platform/workloads/attempts.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

bool should_run(const scheduler::Workload& workload) {
  const scheduler::Phase phase = workload.progress.phase;
  return phase == scheduler::Phase::running || phase == scheduler::Phase::leaving;
}

Result<backends::Launch> launch_of(const Transaction& transaction,
                                   const scheduler::Workload& workload) {
  const scheduler::Request& request = workload.request;
  Result<Surroundings> stored = surroundings_of(transaction, workload.id);
  if (!stored && stored.error().fault == Fault::conflict) return refused_launch(stored.error());
  Surroundings surroundings = TRY(std::move(stored));
  backends::Launch launch;
  launch.command = TRY(job_of(transaction, workload.id)).command;
  launch.environment = std::move(surroundings.environment);
  launch.attended = surroundings.attended.value_or(false);
  launch.identity.account = TRY(unix_account_of(transaction, request.user));
  launch.identity.group_number = TRY(group_number(transaction, request.group));
  if (surroundings.origin && !launch.identity.account.empty()) {
    launch.folder = surroundings.origin->folder;
    launch.environment.merge(surroundings.origin->environment);
  }
  TRY(equip(transaction, workload, surroundings, launch));
  launch.project = request.project;
  if (is_deployed(request.kind)) {
    TRY(equip_deployed(transaction, workload.id, launch));
  } else if (request.kind != scheduler::Kind::job) {
    TRY(equip_app_workload(transaction, workload.id, launch));
  }
  for (const scheduler::Seat& seat : workload.progress.placement) {
    launch.workers.push_back(
        {seat.node, seat.gpus, request.gpus, request.cpus, request.memory, request.gpu_memory});
  }
  TRY(add_scratch_to(transaction, workload.id, launch));
  TRY(prepare_batch_launch(transaction, workload, launch));
  return launch;
}

// A pod runs once. If its deployment still wants one, it makes another, which is judged afresh.
Result<> end_pod(const Transaction& transaction, scheduler::Scheduler& scheduler,
                 const backends::Attempt& attempt, const backends::Outcome& outcome) {
  const WorkloadId id = attempt.id.workload;
  const std::optional<scheduler::Workload> record = scheduler.find(id);
  if (!record) return {};
  const std::optional<scheduler::Notice>& notice = record->progress.notice;
  const bool was_killed = outcome.ending == backends::Ending::killed;
  if (notice) scheduler.left(id, was_killed);
  if (!scheduler.cancel(id)) return {};
  scheduler.left(id, was_killed);
  Job job = TRY(job_of(transaction, id));
  job.cancelled_because =
      notice ? fmt::format("Its pod was evicted ({}).", to_word(notice->cause)) : outcome.reason;
  return save_job(transaction, id, job);
}

// Its volume got its node only after it was submitted.
Result<> move_to(const Transaction& transaction, scheduler::Scheduler& scheduler, WorkloadId id,
                 const std::string& node) {
  const std::optional<scheduler::Workload> record = scheduler.find(id);
  if (!record) return {};
  scheduler::Request request = record->request;
  const bool was_pinned = std::exchange(request.node, node).has_value();
  const Result<> moved = was_pinned ? fail(Fault::refused, "its other volume is not")
                                    : scheduler.restart(id, std::move(request));
  if (!moved) std::ignore = scheduler.cancel(id);
  scheduler.left(id, false);
  if (moved) return {};
  Job job = TRY(job_of(transaction, id));
  job.cancelled_because =
      fmt::format("Its volume is on node {}, but {}", node, moved.error().message);
  return save_job(transaction, id, job);
}

Result<> tell(const Transaction& transaction, scheduler::Scheduler& scheduler,
              const backends::Attempt& attempt, const backends::Outcome& outcome) {
  using backends::Ending;
  const WorkloadId id = attempt.id.workload;
  const bool cut_short =
      outcome.noticed || outcome.ending == Ending::withdrawn || outcome.ending == Ending::lost;
  if (!cut_short) {
    scheduler.finished(id);
  } else if (attempt.launch->pod) {
    return end_pod(transaction, scheduler, attempt, outcome);
  } else if (attempt.kill_at) {
    scheduler.left(id, outcome.ending == Ending::killed);
  } else if (!outcome.belongs_on.empty()) {
    return move_to(transaction, scheduler, id, outcome.belongs_on);
  } else {
    scheduler.lost(id);
  }
  return {};
}

}  // namespace

Result<> Runner::load(const Transaction& transaction, std::span<const scheduler::Workload> live) {
  wanted_.clear();
  changed_ = true;
  for (const scheduler::Workload& workload : live) {
    if (should_run(workload)) TRY(want(transaction, workload));
  }
  return {};
}

Result<> Runner::follow(const Transaction& transaction, const scheduler::Workload& workload) {
  const WorkloadId id = workload.id;
  const scheduler::Request& request = workload.request;
  const scheduler::Progress& progress = workload.progress;
  const auto old = wanted_.find(id);
  if (old != wanted_.end() &&
      (!should_run(workload) || old->second.attempt.id.number != progress.attempt)) {
    TRY(amend_attempt(transaction, old->second.attempt.id, [&](Attempt& attempt) {
      attempt.ended_at = attempt.ended_at.value_or(transaction.now);
      attempt.hindrance.reset();
    }));
    wanted_.erase(old);
    changed_ = true;
  }
  if (!should_run(workload)) return {};
  if (!wanted_.contains(id)) {
    TRY(choose_mounts(transaction, workload));
    TRY(save_attempt(transaction, id,
                     {.number = progress.attempt,
                      .each = {request.gpus, request.cpus, request.memory},
                      .placement = progress.placement,
                      .placed_at = progress.started}));
  }
  return want(transaction, workload);
}

Result<> Runner::want(const Transaction& transaction, const scheduler::Workload& workload) {
  backends::Attempt& attempt = wanted_[workload.id].attempt;
  if (!attempt.launch) {
    attempt.id = {workload.id, workload.progress.attempt};
    attempt.launch = std::make_shared<backends::Launch>(TRY(launch_of(transaction, workload)));
    const Attempt stored = TRY(find_attempt(transaction, attempt.id));
    attempt.has_started = stored.started_at.has_value();
    wanted_[workload.id].hindrance = stored.hindrance.value_or("");
  }
  if (workload.progress.notice) attempt.kill_at = workload.progress.notice->deadline;
  changed_ = true;
  return {};
}

Result<> Runner::take(const Transaction& transaction, const backends::Report& report,
                      scheduler::Scheduler& scheduler) {
  const auto found = wanted_.find(report.id.workload);
  if (found == wanted_.end() || found->second.attempt.id != report.id) return {};
  Entry& entry = found->second;
  if (report.started && !std::exchange(entry.started, true)) {
    TRY(amend_attempt(transaction, report.id, [&](Attempt& attempt) {
      attempt.started_at = report.started;
      attempt.share_limit = report.share_limit;
    }));
    TRY(mark_running(transaction, report.id.workload));
  }
  if (std::exchange(entry.hindrance, report.hindrance) != report.hindrance) {
    TRY(amend_attempt(transaction, report.id, [&](Attempt& attempt) {
      attempt.hindrance = report.hindrance.empty() ? std::nullopt : std::optional(report.hindrance);
    }));
  }
  if (!report.outcome) return {};
  const backends::Outcome& outcome = *report.outcome;
  TRY(tell(transaction, scheduler, entry.attempt, outcome));
  return amend_attempt(transaction, report.id, [&](Attempt& attempt) {
    attempt.ended_at = outcome.at;
    attempt.exit_code = outcome.exit_code;
    // A failed card is the cause of whatever the process then died of.
    if (!attempt.reason && !outcome.reason.empty()) attempt.reason = outcome.reason;
  });
}

void Runner::reconcile(backends::Backend& backend) {
  if (!std::exchange(changed_, false)) return;
  std::vector<backends::Attempt> attempts;
  attempts.reserve(wanted_.size());
  for (const auto& [id, entry] : wanted_) attempts.push_back(entry.attempt);
  backend.reconcile(attempts);
}

}  // namespace tenure::platform
