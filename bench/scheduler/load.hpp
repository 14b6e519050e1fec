#pragma once

// A large pool under a made-up load, driven through the scheduler's own interface.

#include <random>
#include <unordered_map>

#include "scheduler/scheduler.hpp"

namespace tenure::bench {

inline constexpr int groups = 100;
inline constexpr int cards = 8;
inline constexpr Resources node_size{one_gpu * cards, one_cpu * 128, Bytes{std::int64_t{1} << 40}};

// Requests of the first `active_groups`: 40% fractions, 35% one GPU, the rest 2 to 32 GPUs, each
// with one of several amounts of CPU and memory, and half with a time limit.
class Requests {
 public:
  explicit Requests(int active_groups) : active_groups_(active_groups) {}
  scheduler::Request next();

 private:
  int active_groups_;
  std::mt19937_64 random_{1};
};

class Load {
 public:
  // Each group's Min is an equal part of the nodes.
  Load(int nodes, scheduler::Preset preset);

  WorkloadId submit(const scheduler::Request& request);
  void end_one();  // chosen at random
  // One second passes. Victims leave at once.
  void decide();

  scheduler::Scheduler scheduler;
  std::int64_t starts = 0;
  std::int64_t notices = 0;
  std::int64_t waiting = 0;
  MilliGpu allocated;

 private:
  void stopped(WorkloadId id);

  std::mt19937_64 random_{2};
  std::vector<MilliGpu> sizes_;  // by id
  std::vector<WorkloadId> running_;
  std::unordered_map<WorkloadId, std::size_t> positions_;
};

}  // namespace tenure::bench
