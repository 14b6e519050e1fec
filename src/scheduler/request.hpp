#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/amounts.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace tenure::scheduler {

inline constexpr int most_workers = 4096;

// The last two belong to deployments: one of their pods, and the card that its pods share.
enum class Kind : std::uint8_t { job, workspace, service, pod, claim };
BOOST_DESCRIBE_ENUM(Kind, job, workspace, service, pod, claim)

enum class Tier : std::uint8_t { quota, spot, on_demand };
BOOST_DESCRIBE_ENUM(Tier, quota, spot, on_demand)

enum class Urgency : std::uint8_t { low, normal, high, critical };
BOOST_DESCRIBE_ENUM(Urgency, low, normal, high, critical)

struct AutoQueue {
  Duration max_wait{};   // 1 to 12 whole hours
  int max_requeues = 0;  // 0 to 3
};
BOOST_DESCRIBE_STRUCT(AutoQueue, (), (max_wait, max_requeues))

// All that the scheduler knows of a workload. It is never told how long one really runs.
struct Request {
  std::string project;  // when empty, the group's own project, which has no plan
  std::string group;    // taken from the project when there is one
  std::string user;
  std::string pool;   // when empty, the first that the group may use
  std::string queue;  // when empty, `default`
  Kind kind = Kind::job;
  Tier tier = Tier::quota;
  std::optional<bool> protected_;  // when left out, true for all but jobs
  Urgency urgency = Urgency::normal;

  int workers = 1;
  // For each worker:
  MilliGpu gpus;
  MilliCpu cpus;
  Bytes memory;
  Bytes gpu_memory;                 // a hard cap on each card's VRAM; elastic when zero
  std::vector<std::string> models;  // any when empty
  std::optional<std::string> device_class;
  std::optional<std::string> node;  // the only one that will do, as it has its volume or claim

  std::optional<Duration> time_limit;
  std::optional<Duration> expected_run;  // from its script or from like jobs
  std::optional<Duration> grace;         // in place of the pool's
  std::optional<AutoQueue> auto_queue;   // for Spot
};
BOOST_DESCRIBE_STRUCT(Request, (),
                      (project, group, user, pool, queue, kind, tier, protected_, urgency, workers,
                       gpus, cpus, memory, gpu_memory, models, time_limit, expected_run, grace,
                       auto_queue, device_class, node))

// Rejects, as `Fault::invalid`, a request that makes no sense on any site, such as 1.5 GPUs.
Result<> check_form(const Request& request);

}  // namespace tenure::scheduler
