#include "simulator/cluster.hpp"

#include <algorithm>

namespace tenure::simulator {

using scheduler::Decision;

Cluster::Cluster(const Scenario& scenario, Log log)
    : scenario_(&scenario),
      log_(std::move(log)),
      tracks_(scenario.jobs.size()),
      last_fate_(scenario.start) {
  history_.fates.resize(scenario.jobs.size());
  for (const Event& event : scenario.events) {
    const auto* change = std::get_if<JobChange>(&event.change);
    if (change != nullptr && change->verb == JobChange::Verb::restart)
      kept_for_reruns_[change->job];
  }
}

void Cluster::carry_out(scheduler::Scheduler& scheduler) {
  const Time now = scheduler.now();
  const scheduler::Changes changes = scheduler.take_changes();
  for (const Decision& decision : changes.decisions) {
    const std::size_t job = job_of(decision.workload);
    switch (decision.verb) {
      case Decision::Verb::started: start(decision, now); break;
      case Decision::Verb::evicting: give_notice(decision, now); break;
      case Decision::Verb::evicted: stop(job, Happening::evicted, now); break;
      case Decision::Verb::finished: stop(job, Happening::finished, now); break;
      case Decision::Verb::cancelled: stop(job, Happening::cancelled, now); break;
      case Decision::Verb::failed: stop(job, Happening::failed, now, decision.reason); break;
    }
  }
  for (const scheduler::Workload& workload : changes.workloads) remember(workload);
}

void Cluster::start(const Decision& decision, Time now) {
  const std::size_t job = job_of(decision.workload);
  const std::size_t run = history_.runs.size();
  history_.runs.push_back({.job = job, .start = now - scenario_->start});
  tracks_[job].run = run;
  running_.insert(run);
  ends_.push({.at = now + scenario_->jobs[job].duration, .run = run});
  write(now, job, {.event = Happening::started, .placement = decision.placement});
}

void Cluster::give_notice(const Decision& decision, Time now) {
  const scheduler::Notice& notice = decision.notice.value();
  if (notice.cause == scheduler::Cause::cancel) return;  // it ends at once, as `cancelled`
  const std::size_t job = job_of(decision.workload);
  const std::size_t run = tracks_[job].run.value();
  history_.runs[run].cause = notice.cause;
  const Time exits = now + scenario_->jobs[job].stop_takes;
  ends_.push({.at = std::min(exits, notice.deadline),
              .after_notice = true,
              .run = run,
              .killed = exits > notice.deadline});
  LogLine line{.event = Happening::evicting, .cause = notice.cause};
  if (notice.claimant) line.for_ = scenario_->jobs[job_of(*notice.claimant)].name;
  write(now, job, std::move(line));
}

void Cluster::stop(std::size_t job, Happening outcome, Time now, const std::string& reason) {
  if (const auto run = std::exchange(tracks_[job].run, std::nullopt)) {
    history_.runs[*run].end = now - scenario_->start;
    history_.runs[*run].outcome = outcome;
    running_.erase(*run);
  }
  LogLine line{.event = outcome};
  if (outcome == Happening::evicted) {
    ++tracks_[job].evictions;
  } else {
    history_.fates[job] = outcome;
    ++ended_;
    last_fate_ = now;
  }
  if (outcome == Happening::failed || outcome == Happening::refused) {
    history_.setbacks.push_back({job, outcome, reason});
    line.reason = reason;
  }
  write(now, job, std::move(line));
}

void Cluster::remember(const scheduler::Workload& workload) {
  const std::size_t job = job_of(workload.id);
  if (const auto run = tracks_[job].run) {
    history_.runs[*run].charge = workload.progress.charge * std::ssize(workload.progress.placement);
  }
  if (const auto kept = kept_for_reruns_.find(job); kept != kept_for_reruns_.end()) {
    kept->second = workload;
  }
}

void Cluster::refuse(std::size_t job, Time now, const std::string& reason) {
  stop(job, Happening::refused, now, reason);
}

void Cluster::revive(std::size_t job) {
  history_.fates[job].reset();
  --ended_;
}

void Cluster::ignore(std::optional<std::size_t> job, Time now, const std::string& reason) {
  write(now, job, {.event = Happening::ignored, .reason = reason});
}

void Cluster::write(Time now, std::optional<std::size_t> job, LogLine line) const {
  if (!log_) return;
  line.t = now - scenario_->start;
  if (job) line.id = scenario_->jobs[*job].name;
  log_(line);
}

std::optional<Time> Cluster::next_end() {
  while (!ends_.empty() && history_.runs[ends_.top().run].end) ends_.pop();
  if (ends_.empty()) return {};
  return ends_.top().at;
}

bool Cluster::report_ends(scheduler::Scheduler& scheduler) {
  bool any = false;
  for (; next_end().value_or(Time::max()) <= scheduler.now(); any = true) {
    const End end = ends_.top();
    ends_.pop();
    const WorkloadId id = id_of(history_.runs[end.run].job);
    if (end.after_notice) {
      scheduler.left(id, end.killed);
    } else {
      scheduler.finished(id);
    }
    carry_out(scheduler);
  }
  return any;
}

const scheduler::Workload* Cluster::ended(std::size_t job) const {
  const auto& kept = kept_for_reruns_.at(job);
  return kept && kept->ended() ? &*kept : nullptr;
}

bool Cluster::only_retries_since(Time time) const {
  return std::ranges::all_of(running_, [&](std::size_t index) {
    const Run& run = history_.runs[index];
    return scenario_->start + run.start > time && tracks_[run.job].evictions > 1;
  });
}

}  // namespace tenure::simulator
