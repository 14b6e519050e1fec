#include "api/workloads.hpp"

#include "api/subjects.hpp"
#include "backends/backend.hpp"
#include "backends/reach.hpp"
#include "platform/audit/audit.hpp"
#include "platform/batch/jobs.hpp"
#include "platform/live.hpp"
#include "platform/site/machines.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/attempts.hpp"
#include "platform/workloads/privacy.hpp"
#include "platform/workloads/sizing.hpp"
#include "platform/workloads/suggestions.hpp"
#include "platform/workloads/summary.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::api {
namespace {

using platform::manage_workloads;
using platform::read_workloads;
using platform::Submission;
using platform::submit_workloads;
using platform::Workload;
using scheduler::Scheduler;

constexpr Permission promote_workloads{"workloads.promote"};
constexpr Permission overrule_urgency{"workloads.overrule_urgency"};

// What the audit log has of a workload. A command may hold secrets, so that is left out.
struct Audited : scheduler::Request {
  scheduler::Phase phase = scheduler::Phase::waiting;
  bool express = false;
};
BOOST_DESCRIBE_STRUCT(Audited, (scheduler::Request), (phase, express))

// None once it has ended.
std::optional<std::string> audited(const Write& write, WorkloadId id) {
  std::optional<scheduler::Workload> live = write.live.scheduler().find(id);
  if (!live && platform::is_held(write, id).value_or(false)) {
    if (auto record = platform::record_of(write, id)) live = *std::move(record);
  }
  if (!live) return std::nullopt;
  return to_json_text(Audited{live->request, live->progress.phase, live->progress.express != 0});
}

// Audits a change that has been made, and answers with what it leads to.
Result<Later<Workload>> as_decided(const Write& write, WorkloadId id,
                                   const std::optional<std::string>& before) {
  TRY(platform::audit(write, {"workload", std::to_string(id.value), before, audited(write, id)}));
  return [id](const View& view) { return platform::workload_for_caller(view, id); };
}

Why why_of(const Read& read, platform::Foresight outlook) {
  return {std::move(outlook), platform::is_simulated(*read.backend.inventory())};
}

struct SubmitQuery {
  std::optional<bool> why;  // adds the rule that holds it, or the terms on which it runs
};
BOOST_DESCRIBE_STRUCT(SubmitQuery, (), (why))

Result<Later<Submitted>> submit(const Write& write, const SubmitQuery& query,
                                const Body<Submission>& submission) {
  const Later<Workload> decided =
      TRY(as_decided(write, TRY(platform::submit_job(write, submission)), {}));
  return [decided, query, &live = write.live](const View& view) -> Result<Submitted> {
    Submitted made{TRY(decided(view))};
    if (query.why == true)
      made.why = why_of(view, TRY(platform::explain_briefly(view, live, made)));
    return made;
  };
}

Result<DryRun> dry_run(const View& view, const Body<Submission>& submission) {
  const auto [outlook, request, length, notes, tasks] =
      TRY(platform::preview_job(view, submission));
  return DryRun{why_of(view, outlook), request, length, notes, tasks};
}

Workload with_address(const Read& read, Workload workload) {
  if (workload.state != platform::WorkloadState::waiting && !has_ended(workload.state)) {
    workload.address = read.backend.reach().address_of(workload.id);
  }
  return workload;
}

Result<std::vector<Workload>> list(const Read& read, const platform::WorkloadFilter& filter) {
  std::vector<Workload> found = TRY(platform::list_workloads(read, filter));
  for (Workload& workload : found) workload = with_address(read, std::move(workload));
  return found;
}

Result<Workload> show(const Read& read, const WorkloadPath& path) {
  return with_address(read, TRY(platform::find_workload(read, path.id)));
}

Result<std::vector<platform::Attempt>> attempts(const Read& read, const WorkloadPath& path) {
  TRY(platform::name_of(read, path.id));
  return platform::attempts_of(read, path.id);
}

struct WhyQuery : WorkloadPath {
  std::optional<bool> forecast;  // false leaves out `start`, which may take half a second
};
BOOST_DESCRIBE_STRUCT(WhyQuery, (WorkloadPath), (forecast))

Result<Why> why(const View& view, const WhyQuery& query) {
  const View asked{view, view.scheduler, query.forecast.value_or(true) ? view.forecaster : nullptr};
  return why_of(view, TRY(platform::explain(asked, query.id)));
}

Result<Later<Workload>> cancel(const Write& write, const WorkloadPath& path) {
  const std::optional<std::string> before = audited(write, path.id);
  TRY(platform::cancel(write, path.id));
  return as_decided(write, path.id, before);
}

template <Result<> (Scheduler::*Change)(WorkloadId)>
Result<Later<Workload>> ask(const Write& write, const WorkloadPath& path) {
  Scheduler* scheduler = TRY(platform::scheduler_of_live(write, path.id));
  const std::optional<std::string> before = audited(write, path.id);
  TRY((scheduler->*Change)(path.id));
  return as_decided(write, path.id, before);
}

Result<Later<Workload>> set_urgency(const Write& write, const WorkloadPath& path,
                                    const Body<UrgencyChange>& change) {
  Scheduler* scheduler = TRY(platform::scheduler_of_live(write, path.id));
  const std::optional<std::string> before = audited(write, path.id);
  TRY(scheduler->set_urgency(path.id, change.urgency));
  return as_decided(write, path.id, before);
}

Result<Later<Workload>> rerun(const Write& write, const WorkloadPath& path) {
  const std::optional<std::string> before = audited(write, path.id);
  TRY(platform::run_again(write, path.id, {}));
  return as_decided(write, path.id, before);
}

Result<Later<Workload>> resize(const Write& write, const WorkloadPath& path,
                               const Body<platform::Size>& size) {
  TRY(platform::check_changes(size));
  const std::optional<std::string> before = audited(write, path.id);
  TRY(platform::run_again(write, path.id, size));
  return as_decided(write, path.id, before);
}

Result<Later<Workload>> apply_suggestion(const Write& write, const WorkloadPath& path,
                                         const Body<SuggestionChoice>& choice) {
  const std::optional<std::string> before = audited(write, path.id);
  TRY(platform::apply_suggestion(write, path.id, choice.flags));
  return as_decided(write, path.id, before);
}

}  // namespace

Routes workload_routes() {
  return {
      // A script may name the project, so these two check the permission once they have read it.
      route({"POST", "/api/v1/workloads", "submitWorkload", filtered(submit_workloads),
             "Queue a job; the answer comes once it is durable", 201},
            submit),
      route({"POST", "/api/v1/dry-runs", "dryRun", filtered(submit_workloads),
             "What submitting would lead to; nothing is stored"},
            dry_run),
      route({"GET", "/api/v1/workloads", "listWorkloads", filtered(read_workloads),
             "Live workloads, or all, oldest first"},
            list),
      route({"GET", "/api/v1/workload-summaries", "listWorkloadSummaries", filtered(read_workloads),
             "The same list with only a few fields of each, which is quicker"},
            platform::list_summaries),
      route({"GET", "/api/v1/workloads/{id}", "getWorkload", read_workloads, "One workload"}, show),
      route({"GET", "/api/v1/workloads/{id}/attempts", "listAttempts", read_workloads,
             "Each run of a workload, with its timeline"},
            attempts),
      route({"GET", "/api/v1/workloads/{id}/why", "explainWorkload", read_workloads,
             "The rule that holds a workload, and what would let it start"},
            why),
      route({"POST", "/api/v1/workloads/{id}/cancel", "cancelWorkload", manage_workloads,
             "End a workload; a running one gets notice first"},
            cancel),
      route({"POST", "/api/v1/workloads/{id}/apply-suggestion", "applySuggestion", manage_workloads,
             "Change a waiting workload as one of the suggestions of `why` says"},
            apply_suggestion),
      route({"POST", "/api/v1/workloads/{id}/rerun", "rerunWorkload", manage_workloads,
             "Run a workload again, through the express lane"},
            rerun),
      route({"POST", "/api/v1/workloads/{id}/resize", "resizeWorkload", manage_workloads,
             "Run a workload again at another size"},
            resize),
      route({"POST", "/api/v1/workloads/{id}/move-to-default-queue", "moveToDefaultQueue",
             manage_workloads, "Move a workload to the default queue, without a restart"},
            ask<&Scheduler::move_to_default_queue>),
      route({"POST", "/api/v1/workloads/{id}/promote", "promoteWorkload", promote_workloads,
             "Move a waiting workload to the express lane"},
            ask<&Scheduler::promote>),
      route({"POST", "/api/v1/workloads/{id}/demote", "demoteWorkload", promote_workloads,
             "Move a waiting workload back to the standard lane"},
            ask<&Scheduler::demote>),
      route({"PUT", "/api/v1/workloads/{id}/urgency", "setUrgency", overrule_urgency,
             "Overrule the urgency that the submitter gave"},
            set_urgency),
  };
}

}  // namespace tenure::api
