#include "platform/length/history.hpp"

#include "platform/length/judge.hpp"
#include "platform/live.hpp"
#include "platform/workloads/attempts.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

using PastRuns = std::vector<PastRun>;

Duration short_job_of(const scheduler::Site& site, const scheduler::Request& request) {
  const auto pool = std::ranges::find(site.pools, request.pool, &scheduler::Pool::name);
  return pool == site.pools.end() ? scheduler::Pool{}.short_job : pool->short_job;
}

Result<PastRuns> runs_of(const Transaction& transaction, const std::string& likeness) {
  std::vector<PastRuns> found = TRY(query_records<PastRuns>(
      transaction, "SELECT runs FROM like_jobs WHERE likeness = $1", {likeness}));
  return found.empty() ? PastRuns{} : std::move(found.front());
}

// It matters only until the job starts.
void expect_run(scheduler::Scheduler& scheduler, WorkloadId id, std::optional<Duration> run) {
  std::optional<scheduler::Workload> job = scheduler.find(id);
  if (!job || job->progress.phase != scheduler::Phase::waiting) return;
  // It keeps its place. This fails only for work that the site no longer lets start at all.
  if (std::exchange(job->request.expected_run, run) != run) {
    std::ignore = scheduler.restart(id, std::move(job->request));
  }
}

}  // namespace

Result<Judgement> judge_request(const Transaction& transaction, const scheduler::Site& site,
                                const scheduler::Request& request, const Declarations& declared,
                                std::optional<Length> overruling) {
  const PastRuns runs = TRY(runs_of(transaction, likeness_of(request, declared.nature)));
  return judge({short_job_of(site, request), request.time_limit, overruling, request.expected_run,
                declared, runs});
}

Result<> remember_run(const Transaction& transaction, const scheduler::Site& site,
                      const scheduler::Workload& workload) {
  const scheduler::Request& request = workload.request;
  if (!workload.ended() || request.kind != scheduler::Kind::job) return {};
  const std::vector<Attempt> attempts = TRY(attempts_of(transaction, workload.id));
  if (attempts.empty()) return {};
  const Nature nature = TRY(job_of(transaction, workload.id)).nature;
  PastRun run{.epochs = nature.epochs, .steps = nature.steps};
  // The last attempt may only have finished what the others began.
  for (const Attempt& attempt : attempts) {
    run.took +=
        std::max(Duration{}, attempt.ended_at.value_or(transaction.now) - attempt.placed_at);
  }
  const bool succeeded =
      workload.progress.phase == scheduler::Phase::finished && attempts.back().exit_code == 0;
  const std::string likeness = likeness_of(request, nature);
  PastRuns runs = TRY(runs_of(transaction, likeness));
  remember(runs, run, succeeded, short_job_of(site, request));
  if (runs.empty()) return {};
  return transaction.db.execute(
      "INSERT INTO like_jobs (likeness, runs) VALUES ($1, $2) "
      "ON CONFLICT (likeness) DO UPDATE SET runs = excluded.runs",
      {likeness, to_json_text(runs)});
}

Result<> overrule_length(const Write& write, WorkloadId id, Length length) {
  const Workload workload = TRY(find_workload(write, id));
  if (workload.kind != scheduler::Kind::job || workload.state != WorkloadState::waiting) {
    return fail(Fault::conflict,
                "workload {} is a {} that is {}, and only a waiting job's length matters", id.value,
                to_word(workload.kind), to_word(workload.state));
  }
  scheduler::Scheduler& scheduler = write.live.scheduler();
  scheduler::Workload record = TRY(record_of(write, id));
  const Judgement judgement =
      TRY(judge_request(write, scheduler.site(), record.request, {}, length));
  if (judgement.verdict != length) {
    return fail(Fault::refused,
                "workload {} cannot be long. {} To take no loan, submit it protected", id.value,
                judgement.evidence);
  }
  Job job = TRY(job_of(write, id));
  job.length = judgement;
  TRY(save_job(write, id, job));
  record.request.expected_run = judgement.expected_run;
  if (workload.held) return save_record(write, record, workload.simulated);
  expect_run(scheduler, id, judgement.expected_run);
  return {};
}

}  // namespace tenure::platform
