#include "platform/slurm/start.hpp"

#include <algorithm>

#include "platform/batch/arrays.hpp"
#include "platform/slurm/prologue.hpp"
#include "platform/slurm/script.hpp"
#include "platform/slurm/values.hpp"

namespace tenure::platform {
namespace {

constexpr int widest_number = 10;

// With the script's text and its settings.
Result<store::Row> stored_script(const Transaction& transaction, WorkloadId id, const Job& job) {
  const store::Rows rows =
      TRY(transaction.db.query("SELECT body, settings FROM scripts WHERE workload_id = $1",
                               {(job.array ? job.array->id : id).value}));
  if (rows.empty()) return fail(Fault::not_found, "workload {} runs no script", id.value);
  return rows[0];
}

class Setter {
 public:
  explicit Setter(Variables& variables) : variables_(variables) {}

  void operator()(std::initializer_list<const char*> names, const auto& value) const {
    for (const char* name : names) variables_[name] = fmt::to_string(value);
  }

 private:
  Variables& variables_;
};

Result<> set_array_variables(const Transaction& transaction, const ArrayTask& task,
                             const Setter& set) {
  const ArrayExtent extent = TRY(extent_of(transaction, task.id));
  set({"TENURE_ARRAY", "SLURM_ARRAY_JOB_ID"}, task.id.value);
  set({"TENURE_ARRAY_INDEX", "SLURM_ARRAY_TASK_ID"}, task.index);
  set({"SLURM_ARRAY_TASK_COUNT"}, extent.count);
  set({"SLURM_ARRAY_TASK_MIN"}, extent.least);
  set({"SLURM_ARRAY_TASK_MAX"}, extent.most);
  set({"SLURM_ARRAY_TASK_STEP"}, extent.step());
  return {};
}

// "4(x2)", as Slurm writes the same count for each of several nodes.
std::string on_each(std::int64_t count, int nodes) {
  return nodes == 1 ? fmt::to_string(count) : fmt::format("{}(x{})", count, nodes);
}

// Those of tasks are set only if the script speaks of tasks, as in Slurm: some libraries take them
// to mean that srun has started their processes.
void set_size_variables(const scheduler::Request& request, const Tasks& tasks, const Setter& set) {
  const int nodes = request.workers;
  const int tasks_a_node = (tasks.in_all.value_or(nodes) + nodes - 1) / nodes;
  const std::int64_t cpus = (request.cpus.value + one_cpu.value - 1) / one_cpu.value;
  const std::int64_t gpus = (request.gpus.value + one_gpu.value - 1) / one_gpu.value;
  set({"SLURM_JOB_NUM_NODES", "SLURM_NNODES"}, nodes);
  if (tasks.in_all) set({"SLURM_NTASKS", "SLURM_NPROCS"}, *tasks.in_all);
  if (tasks.per_node) set({"SLURM_NTASKS_PER_NODE"}, tasks_a_node);
  set({"SLURM_TASKS_PER_NODE"}, on_each(tasks_a_node, nodes));
  set({"SLURM_CPUS_ON_NODE"}, cpus);
  set({"SLURM_JOB_CPUS_PER_NODE"}, on_each(cpus, nodes));
  set({"SLURM_CPUS_PER_TASK"}, std::max<std::int64_t>(cpus / tasks_a_node, 1));
  set({"SLURM_MEM_PER_NODE"}, request.memory.value >> 20);
  set({"SLURM_MEM_PER_CPU"}, (request.memory.value >> 20) / std::max<std::int64_t>(cpus, 1));
  if (gpus == 0) return;
  // An option or a resize may have left the job fewer GPUs than its script counts on.
  if (tasks.gpus_each && *tasks.gpus_each <= gpus / tasks_a_node)
    set({"SLURM_GPUS_PER_TASK"}, *tasks.gpus_each);
  if (tasks.per_gpu && tasks_a_node <= *tasks.per_gpu * gpus)
    set({"SLURM_NTASKS_PER_GPU"}, *tasks.per_gpu);
  set({"SLURM_CPUS_PER_GPU"}, std::max<std::int64_t>(cpus / gpus, 1));
  set({"SLURM_GPUS_ON_NODE", "SLURM_GPUS_PER_NODE"}, gpus);
  set({"SLURM_GPUS"}, gpus * nodes);
}

// In the one folder that is this job's alone, and that all its workers see.
std::string file_for(const std::string& script_name) {
  const std::string name = script_name.substr(script_name.rfind('/') + 1);
  const bool usable = name.find_first_not_of('.') != std::string::npos && name.size() < 200;
  return fmt::format("{}/.script/{}", backends::private_folder_inside, usable ? name : "script");
}

}  // namespace

Result<> save_script(const Transaction& transaction, WorkloadId id, const std::string& script,
                     const ScriptSettings& settings) {
  return transaction.db.execute(
      "INSERT INTO scripts (workload_id, body, settings) VALUES ($1, $2, $3)",
      {id.value, script, to_json_text(settings)});
}

Result<std::string> script_of(const Transaction& transaction, WorkloadId id) {
  return TRY(stored_script(transaction, id, TRY(job_of(transaction, id)))).text(0);
}

Result<> prepare_batch_launch(const Transaction& transaction, const scheduler::Workload& workload,
                              backends::Launch& launch) {
  const scheduler::Request& request = workload.request;
  const Job job = TRY(job_of(transaction, workload.id));
  // A job submitted from inside another must not take that one's place for its own.
  if (job.script_name) {
    std::erase_if(launch.environment, [](auto& each) { return each.first.starts_with("SLURM_"); });
  }
  const Setter set(launch.environment);
  if (job.array) TRY(set_array_variables(transaction, *job.array, set));
  if (!job.script_name) return {};

  const store::Row stored = TRY(stored_script(transaction, workload.id, job));
  const auto settings = TRY(decode_record<ScriptSettings>(stored.text(1)));
  const std::string id = fmt::to_string(workload.id.value);
  const std::string name = TRY(name_of(transaction, workload.id));
  const std::string user = launch.identity.account.empty() ? request.user : launch.identity.account;
  const backends::Worker& first = launch.workers.front();
  const int restarts = workload.progress.attempt - 1;
  set({"SLURM_JOB_ID", "SLURM_JOBID"}, id);
  set({"SLURM_JOB_NAME"}, name);
  set({"SLURM_JOB_USER"}, user);
  set({"SLURM_JOB_ACCOUNT"}, request.project);
  set({"SLURM_JOB_PARTITION"}, request.pool);
  set({"SLURM_JOB_QOS"}, request.queue);
  set({"SLURM_SUBMIT_HOST"}, first.node);
  set({"SLURM_CLUSTER_NAME"}, "tenure");
  set({"SLURM_TMPDIR"}, "/tmp");  // not Slurm's own, but many sites set it
  if (job.dependency) set({"SLURM_JOB_DEPENDENCY"}, *job.dependency);
  if (request.time_limit) {
    const Time end = workload.progress.started + *request.time_limit;
    set({"SLURM_JOB_END_TIME"}, end.time_since_epoch().count());
  }
  if (request.gpus) set({"SLURM_JOB_GPUS"}, fmt::format("{}", fmt::join(first.cards, ",")));
  if (request.gpus && settings.gpu_bind) set({"SLURM_GPU_BIND"}, *settings.gpu_bind);
  if (restarts > 0) set({"SLURM_RESTART_COUNT"}, restarts);
  set_size_variables(request, settings.tasks, set);

  const std::map<char, std::string> values{
      {'A', job.array ? fmt::to_string(job.array->id.value) : id},
      {'a', fmt::to_string(job.array ? job.array->index : 0)},
      {'b', fmt::to_string(job.array ? job.array->index % 10 : 0)},
      {'J', id},
      {'j', id},
      {'N', first.node},
      {'n', "0"},
      {'s', "batch"},
      {'t', "0"},
      {'u', user},
      {'x', name}};
  const std::string text = as_run(stored.text(0));
  const std::string file = file_for(*job.script_name);
  set({"TENURE_SCRIPT"}, text);
  set({"TENURE_SCRIPT_FILE"}, file);
  set({"TENURE_SCRIPT_FOLDER"}, settings.folder);
  set({"TENURE_SCRIPT_INPUT"}, expand_pattern(settings.input, values));
  set({"TENURE_SCRIPT_OUTPUT"}, expand_pattern(settings.output, values));
  set({"TENURE_SCRIPT_ERROR"}, expand_pattern(settings.error, values));
  set({"TENURE_SCRIPT_APPEND"}, settings.append || restarts > 0 ? "yes" : "");

  std::vector<std::string> ahead = interpreter_of(text);
  ahead.insert(ahead.begin(), {"/bin/bash", "--norc", "-c", prologue, "tenure"});
  launch.command.front() = file;
  launch.command.insert(launch.command.begin(), ahead.begin(), ahead.end());
  launch.first_worker_only = true;
  return {};
}

std::string expand_pattern(std::string_view pattern, const std::map<char, std::string>& values) {
  std::string text;
  while (pattern.contains('%')) {
    text += pattern.substr(0, pattern.find('%'));
    pattern.remove_prefix(pattern.find('%') + 1);
    const std::size_t at = pattern.find_first_not_of("0123456789");
    if (at == std::string_view::npos || !values.contains(pattern[at])) {
      text += '%';
      if (pattern.starts_with('%')) pattern.remove_prefix(1);
      continue;
    }
    const std::string& value = values.at(pattern[at]);
    const int width =
        parse_count(value, 0, INT32_MAX) ? parse_count(pattern.substr(0, at)).value_or(1) : 1;
    text += fmt::format("{:0>{}}", value, std::min(width, widest_number));
    pattern.remove_prefix(at + 1);
  }
  return text.append(pattern);
}

}  // namespace tenure::platform
