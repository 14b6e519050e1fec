#include "backends/kubernetes/runs.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr int thread_count = 8;

auto telling_parts(const Report& report) {
  return std::tuple(report.started, report.outcome.has_value(), report.hindrance);
}

}  // namespace

Runs::Runs(const Means& means, std::function<void()> reported)
    : means_(means), reported_(std::move(reported)) {
  for (int count = 0; count < thread_count; ++count) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

void Runs::want(std::span<const Attempt> attempts) {
  const std::scoped_lock lock(mutex_);
  std::set<AttemptId> listed;
  for (const Attempt& attempt : attempts) {
    listed.insert(listed.end(), attempt.id);
    Entry& entry = entry_of(attempt.id);
    std::optional<Attempt>& wanted = entry.run.wanted;
    if (!wanted || wanted->kill_at != attempt.kill_at) schedule(entry);
    wanted = attempt;
  }
  for (auto& [id, entry] : entries_) {
    if (!listed.contains(id) && std::exchange(entry.run.wanted, std::nullopt)) schedule(entry);
  }
  if (!std::exchange(knows_wanted_, true)) changed_.notify_all();
}

void Runs::have_heard_all() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_heard_all_, true)) changed_.notify_all();
}

void Runs::note_pod(const Pod& pod) {
  const std::scoped_lock lock(mutex_);
  if (pod.deployed) deployed_[pod.uid] = pod;
  if (!pod.attempt) return;
  Entry& entry = entry_of(*pod.attempt);
  entry.run.pods[pod.rank] = pod;
  owners_[pod.uid] = *pod.attempt;
  schedule(entry);
}

void Runs::note_claim(const std::string& uid, const DeviceClaim& claim) {
  if (!claim.attempt) return;
  const std::scoped_lock lock(mutex_);
  Entry& entry = entry_of(*claim.attempt);
  entry.run.claims[uid] = claim;
  owners_[uid] = *claim.attempt;
  schedule(entry);
}

void Runs::note_event(PodEvent event) {
  const std::scoped_lock lock(mutex_);
  const auto owner = owners_.find(event.pod);
  if (owner == owners_.end() || !entries_.contains(owner->second)) return;
  PodEvent& last = entries_.at(owner->second).run.events[event.pod];
  if (event.at >= last.at) last = std::move(event);
}

bool Runs::forget(const std::string& uid) {
  const std::scoped_lock lock(mutex_);
  const bool was_deployed = deployed_.erase(uid) != 0;
  const auto owner = owners_.extract(uid);
  const auto found = owner ? entries_.find(owner.mapped()) : entries_.end();
  if (found == entries_.end()) return was_deployed;
  Run& run = found->second.run;
  run.claims.erase(uid);
  for (auto& [rank, pod] : run.pods) pod.is_gone |= pod.uid == uid;
  schedule(found->second);
  return was_deployed;
}

void Runs::look_at(AttemptId id) {
  const std::scoped_lock lock(mutex_);
  if (entries_.contains(id)) schedule(entries_.at(id));
}

std::vector<Report> Runs::reports() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Report> all;
  for (const auto& [id, entry] : entries_) {
    if (entry.run.wanted) all.push_back(entry.run.notes.report);
  }
  return all;
}

std::optional<Pod> Runs::pod_of(AttemptId id, int rank) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end() || !found->second.run.pods.contains(rank)) return std::nullopt;
  return found->second.run.pods.at(rank);
}

std::optional<std::string> Runs::address_of(WorkloadId workload) const {
  const std::scoped_lock lock(mutex_);
  for (auto next = entries_.lower_bound({workload, 0});
       next != entries_.end() && next->first.workload == workload; ++next) {
    const Run& run = next->second.run;
    if (run.wanted && run.pods.contains(0) && !run.pods.at(0).address.empty()) {
      return run.pods.at(0).address;
    }
  }
  return std::nullopt;
}

std::vector<DeployedPod> Runs::deployed_pods() const {
  const std::scoped_lock lock(mutex_);
  std::map<std::pair<Time, std::string_view>, const DeployedPod*> by_age;
  for (const auto& [uid, pod] : deployed_) {
    if (pod.deployed && !pod.is_over && !pod.deleted_by)
      by_age[{pod.created, uid}] = &*pod.deployed;
  }
  std::vector<DeployedPod> pods;
  pods.reserve(by_age.size());
  for (const auto& [age, pod] : by_age) pods.push_back(*pod);
  return pods;
}

Census::BusyCards Runs::busy_cards() const {
  const std::scoped_lock lock(mutex_);
  Census::BusyCards busy;
  for (const auto& [id, entry] : entries_) {
    if (!entry.run.wanted) continue;
    for (const Worker& worker : entry.run.wanted->launch->workers) {
      busy[worker.node].insert(worker.cards.begin(), worker.cards.end());
    }
  }
  return busy;
}

bool Runs::has_any_in(const std::string& space) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(entries_,
                             [&](auto& one) { return one.second.run.notes.space == space; });
}

Runs::Entry& Runs::entry_of(AttemptId id) {
  Entry& entry = entries_[id];
  entry.run.id = entry.run.notes.report.id = id;
  return entry;
}

void Runs::schedule(Entry& entry, Clock::time_point when) {
  if (entry.due) queue_.erase({*entry.due, entry.run.id});
  const Clock::time_point due = entry.due.emplace(std::min(when, entry.due.value_or(when)));
  if (entry.is_stepping) return;
  queue_.emplace(due, entry.run.id);
  changed_.notify_one();
}

Run Runs::snapshot_of(const Entry& entry) const {
  Run run = entry.run;
  const Launch* launch = run.wanted ? run.wanted->launch.get() : nullptr;
  if (launch == nullptr || !launch->claim || launch->pod) return run;
  for (const auto& [uid, pod] : deployed_) {
    if (pod.deployed && pod.deployed->claim == launch->claim && !pod.deployed->gated &&
        !pod.is_over) {
      run.sharers.push_back(pod);
    }
  }
  return run;
}

void Runs::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto next_due = [&] {
    const bool may_step = knows_wanted_ && has_heard_all_ && !queue_.empty();
    return may_step ? queue_.begin()->first : Clock::time_point::max();
  };
  while (!stop.stop_requested()) {
    if (const Clock::time_point due = next_due(); due > Clock::now()) {
      changed_.wait_until(lock, stop, std::min(due, Clock::now() + std::chrono::hours{1}),
                          [&] { return next_due() < due; });
      continue;
    }
    Entry& entry = entries_.at(queue_.extract(queue_.begin()).value().second);
    entry.due.reset();
    entry.is_stepping = true;
    Run run = snapshot_of(entry);
    lock.unlock();
    const Again again = step(means_, run);
    lock.lock();

    const bool has_news = telling_parts(run.notes.report) != telling_parts(entry.run.notes.report);
    entry.run.notes = std::move(run.notes);
    entry.is_stepping = false;
    if (entry.due || again) {
      schedule(entry, again ? Clock::now() + *again : Clock::time_point::max());
    } else if (is_forgotten(entry.run)) {
      entries_.erase(run.id);
    }
    if (!has_news) continue;
    lock.unlock();
    reported_();
    lock.lock();
  }
}

}  // namespace tenure::backends::kubernetes
