#pragma once

#include <condition_variable>
#include <thread>

#include "backends/kubernetes/run.hpp"

namespace tenure::backends::kubernetes {

// Keeps each `Run` up to date with what is wanted and what is heard, and has a few threads take
// their steps, one at a time for each. Any thread may use it.
class Runs {
 public:
  // `reported` is called when a report has changed.
  Runs(const Means& means, std::function<void()> reported);

  // No step is taken until both have been called.
  void want(std::span<const Attempt> attempts);
  void have_heard_all();

  // For the site's own objects.
  void note_pod(const Pod& pod);
  void note_claim(const std::string& uid, const DeviceClaim& claim);
  void note_event(PodEvent event);
  // True if it was a deployment's pod.
  bool forget(const std::string& uid);
  void look_at(AttemptId id);

  [[nodiscard]] std::vector<Report> reports() const;
  [[nodiscard]] std::optional<Pod> pod_of(AttemptId id, int rank) const;
  [[nodiscard]] std::optional<std::string> address_of(WorkloadId workload) const;
  [[nodiscard]] std::vector<DeployedPod> deployed_pods() const;
  [[nodiscard]] Census::BusyCards busy_cards() const;
  [[nodiscard]] bool has_any_in(const std::string& space) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    Run run;
    std::optional<Clock::time_point> due;
    bool is_stepping = false;
  };

  Entry& entry_of(AttemptId id);
  void schedule(Entry& entry, Clock::time_point when = Clock::now());
  void work(const std::stop_token& stop);
  [[nodiscard]] Run snapshot_of(const Entry& entry) const;

  const Means means_;
  const std::function<void()> reported_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<AttemptId, Entry> entries_;
  std::map<std::string, AttemptId> owners_;  // of pods and claims, by uid
  std::map<std::string, Pod> deployed_;      // by uid
  std::set<std::pair<Clock::time_point, AttemptId>> queue_;
  bool knows_wanted_ = false;
  bool has_heard_all_ = false;
  std::vector<std::jthread> threads_;  // last, so that they stop first
};

}  // namespace tenure::backends::kubernetes
