#pragma once

// From the many ways in which sbatch is asked for nodes, tasks, GPUs, CPUs and memory, to a size.

#include "platform/workloads/submission.hpp"

namespace tenure::platform {

// What an amount is given for.
enum class Per : std::uint8_t { job, node, task, gpu, cpu };

template <class Amount>
struct Asked {
  Amount amount{};
  Per per = Per::node;
  int line = 0;
};

// The last line that asks for each thing.
struct Shape {
  std::optional<int> nodes;
  std::optional<Asked<int>> tasks;      // for the job
  std::optional<Asked<int>> tasks_per;  // for each node, or GPU
  std::optional<Asked<MilliGpu>> gpus;  // for the job, or each node
  std::optional<Asked<MilliGpu>> gpus_per_task;
  std::optional<Asked<MilliCpu>> cpus;
  std::optional<Asked<Bytes>> memory;
};

struct Tasks {
  std::optional<int> in_all;  // only if the script speaks of tasks
  std::optional<int> per_node;
  // Only if the script asks for it, since `srun` then shows each task its own cards alone.
  std::optional<int> gpus_each;
  std::optional<int> per_gpu;
};
BOOST_DESCRIBE_STRUCT(Tasks, (), (in_all, per_node, gpus_each, per_gpu))

// Fills in what `size` leaves out. A node is a worker. An error names its line.
Result<Tasks> apply_shape(const Shape& shape, Size& size);

}  // namespace tenure::platform
