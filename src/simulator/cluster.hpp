#pragma once

#include <queue>
#include <set>
#include <unordered_map>

#include "scheduler/scheduler.hpp"
#include "simulator/history.hpp"
#include "simulator/scenario.hpp"

namespace tenure::simulator {

constexpr WorkloadId id_of(std::size_t job) { return {static_cast<std::int64_t>(job) + 1}; }
constexpr std::size_t job_of(WorkloadId id) { return static_cast<std::size_t>(id.value - 1); }

// Stands in for the machines and the store: it carries out the scheduler's decisions, records them,
// and tells it when work ends. Only this knows how long a job runs.
class Cluster {
 public:
  Cluster(const Scenario& scenario, Log log);

  // Acts on all that the scheduler has decided since the last call.
  void carry_out(scheduler::Scheduler& scheduler);
  void refuse(std::size_t job, Time now, const std::string& reason);
  void revive(std::size_t job);  // one that had ended is being rerun
  void ignore(std::optional<std::size_t> job, Time now, const std::string& reason);

  // When running work next ends, by itself or after its notice.
  std::optional<Time> next_end();
  // Reports all that ends now. False if nothing does.
  bool report_ends(scheduler::Scheduler& scheduler);

  // The last record of a job that has ended and that an event reruns; else null.
  [[nodiscard]] const scheduler::Workload* ended(std::size_t job) const;

  [[nodiscard]] bool all_ended() const { return ended_ == tracks_.size(); }
  [[nodiscard]] Time last_fate() const { return last_fate_; }
  // Whether all that runs began after `time`, and has been evicted more than once before.
  [[nodiscard]] bool only_retries_since(Time time) const;

  History history() && { return std::move(history_); }

 private:
  struct End {
    Time at;
    bool after_notice = false;  // work that is done in the second it must leave has finished
    std::size_t run = 0;
    bool killed = false;

    friend auto operator<=>(const End&, const End&) = default;
  };
  struct Track {
    std::optional<std::size_t> run;  // its present one
    int evictions = 0;
  };

  void start(const scheduler::Decision& decision, Time now);
  void give_notice(const scheduler::Decision& decision, Time now);
  void stop(std::size_t job, Happening outcome, Time now, const std::string& reason = {});
  void remember(const scheduler::Workload& workload);
  void write(Time now, std::optional<std::size_t> job, LogLine line) const;

  const Scenario* scenario_;
  Log log_;
  History history_;
  std::vector<Track> tracks_;  // for each job
  std::set<std::size_t> running_;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
  std::unordered_map<std::size_t, std::optional<scheduler::Workload>> kept_for_reruns_;
  std::size_t ended_ = 0;
  Time last_fate_;
};

}  // namespace tenure::simulator
