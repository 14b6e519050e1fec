#include "platform/slurm/shape.hpp"

#include "base/counts.hpp"
#include "base/quantity.hpp"

namespace tenure::platform {
namespace {

constexpr std::int64_t most_tasks_a_node = 4096;

std::optional<int> workers_of(const Shape& shape) {
  if (shape.nodes) return shape.nodes;
  if (!shape.tasks || !shape.tasks_per || shape.tasks_per->per != Per::node) return std::nullopt;
  return rounded_up(shape.tasks->amount, shape.tasks_per->amount);
}

Result<MilliGpu> gpus_of(const Asked<MilliGpu>& asked, std::int64_t workers, std::int64_t tasks) {
  if (asked.per != Per::job) return asked.amount * (asked.per == Per::task ? tasks : 1);
  if (asked.amount.value % (one_gpu * workers).value == 0) return asked.amount.scaled(1, workers);
  return fail(Fault::invalid,
              "line {}: {} GPUs cannot be shared evenly between {} nodes; use --gpus-per-node",
              asked.line, to_text(asked.amount), workers);
}

std::int64_t whole_cards(const Size& size) {
  return std::max<std::int64_t>(1, size.gpus.value_or(MilliGpu{}).value / one_gpu.value);
}

}  // namespace

Result<Tasks> apply_shape(const Shape& shape, Size& size) {
  if (!size.workers) size.workers = workers_of(shape);
  const std::int64_t workers = std::clamp(size.workers.value_or(1), 1, scheduler::most_workers);
  const bool per_gpu = shape.tasks_per && shape.tasks_per->per == Per::gpu;
  std::int64_t tasks = 1;  // on each worker
  if (shape.tasks_per && !per_gpu) tasks = shape.tasks_per->amount;
  if (shape.tasks) tasks = rounded_up<std::int64_t>(shape.tasks->amount, workers);

  const auto& gpus = shape.gpus ? shape.gpus : shape.gpus_per_task;
  if (!size.gpus && gpus) size.gpus = TRY(gpus_of(*gpus, workers, tasks));
  // Told both a total and each task's share, sbatch works out the tasks.
  const bool implied = shape.gpus && shape.gpus_per_task && shape.gpus_per_task->amount &&
                       !shape.tasks && !shape.tasks_per;
  if (implied) {
    const std::int64_t each = shape.gpus_per_task->amount.value / one_gpu.value;
    tasks = std::clamp<std::int64_t>(whole_cards(size) / each, 1, most_tasks_a_node);
  }
  if (per_gpu && !shape.tasks) tasks = shape.tasks_per->amount * whole_cards(size);
  if (tasks > most_tasks_a_node) {
    return fail(Fault::invalid, "line {}: that is {} tasks on a node, and the limit is {}",
                (shape.tasks ? shape.tasks : shape.tasks_per)->line, tasks, most_tasks_a_node);
  }

  // Slurm gives a task one CPU unless told otherwise. With GPUs, their share of the node is kinder.
  const bool by_cpu = shape.memory && shape.memory->per == Per::cpu;
  if (!size.cpus && shape.cpus) {
    size.cpus = shape.cpus->amount * (shape.cpus->per == Per::gpu ? whole_cards(size) : tasks);
  } else if (!size.cpus && (by_cpu || (tasks > 1 && !size.gpus.value_or(MilliGpu{})))) {
    size.cpus = one_cpu * tasks;
  }
  if (!size.memory && shape.memory) {
    size.memory = shape.memory->amount;
    if (by_cpu) size.memory = *size.memory * rounded_up(size.cpus->value, one_cpu.value);
    if (shape.memory->per == Per::gpu) size.memory = *size.memory * whole_cards(size);
  }

  Tasks result;
  if (shape.tasks_per || implied)
    result = {static_cast<int>(tasks * workers), static_cast<int>(tasks)};
  if (shape.tasks) result.in_all = shape.tasks->amount;
  if (shape.gpus_per_task && shape.gpus_per_task->amount) {
    result.gpus_each = static_cast<int>(shape.gpus_per_task->amount.value / one_gpu.value);
  }
  if (per_gpu) result.per_gpu = shape.tasks_per->amount;
  return result;
}

}  // namespace tenure::platform
