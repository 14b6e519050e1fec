#pragma once

#include <map>

#include <functional>
#include "base/json.hpp"
#include "simulator/scenario.hpp"
#include "site/checks.hpp"

namespace tenure::simulator {

// An entry of `workloads`, or a row of a trace.
struct WorkloadEntry {
  std::string id;
  std::optional<Duration> at;
  Duration duration{};
  std::optional<std::string> project;
  std::optional<std::string> group;
  std::optional<std::string> user;
  std::optional<std::string> pool;
  std::optional<std::string> queue;
  std::optional<scheduler::Kind> kind;
  std::optional<scheduler::Tier> tier;
  std::optional<bool> protected_;
  std::optional<scheduler::Urgency> urgency;
  std::optional<int> workers;
  std::optional<MilliGpu> gpus;
  std::optional<MilliCpu> cpus;
  std::optional<Bytes> memory;
  std::optional<Bytes> gpu_memory;
  std::vector<std::string> models;
  std::optional<Duration> time_limit;
  std::optional<Duration> expected_run;
  std::optional<Duration> grace;
  std::optional<scheduler::AutoQueue> auto_queue;
  std::optional<Duration> stop_takes;
  std::optional<int> count;
  std::optional<Duration> every;
};
BOOST_DESCRIBE_STRUCT(WorkloadEntry, (),
                      (id, at, duration, project, group, user, pool, queue, kind, tier, protected_,
                       urgency, workers, gpus, cpus, memory, gpu_memory, models, time_limit,
                       expected_run, grace, auto_queue, stop_takes, count, every))

// Hands over each row of a CSV file, with its line. Any error is given that line.
Result<> read_trace(std::string_view bytes,
                    const std::function<Result<>(int, WorkloadEntry)>& take);

// Checks entries against a site, and turns them into jobs.
class Workloads {
 public:
  explicit Workloads(const scheduler::Site& site);

  Result<> add(const WorkloadEntry& entry, const site::At& at);

  [[nodiscard]] const std::vector<Job>& so_far() const { return jobs_; }
  std::vector<Job> by_time() &&;

 private:
  [[nodiscard]] Result<std::string> group_of(const WorkloadEntry& entry, const site::At& at) const;

  site::Names pools_;
  site::Names queues_;
  site::Names groups_;
  site::Names projects_;
  std::map<std::string, std::string> owners_;  // each project's group
  std::vector<Job> jobs_;
};

}  // namespace tenure::simulator
