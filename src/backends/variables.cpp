#include "backends/variables.hpp"

#include <fmt/format.h>

#include "backends/files.hpp"

namespace tenure::backends {
namespace {

using Variables = std::map<std::string, std::string>;

// The submitter's values replace these.
void add_defaults(Variables& variables, const Worker& worker) {
  variables.try_emplace("LANG", "C.UTF-8");
  variables.try_emplace("PYTHONUNBUFFERED", "1");
  // Libraries would start a thread for each of the machine's CPUs, and then be throttled.
  if (worker.cpus) {
    const auto cpus = (worker.cpus.value + one_cpu.value - 1) / one_cpu.value;
    variables.try_emplace("OMP_NUM_THREADS", std::to_string(cpus));
  }
}

void add_place(Variables& variables, WorkloadId workload, const Launch& launch, int rank) {
  // Some libraries take these as a sign to start distributed training.
  if (launch.workers.size() > 1) {
    variables["RANK"] = variables["NODE_RANK"] = std::to_string(rank);
    variables["LOCAL_RANK"] = "0";  // each worker sees only its own cards
    variables["WORLD_SIZE"] = std::to_string(launch.workers.size());
  }
  if (!variables.contains("SLURM_JOB_ID")) return;
  variables["SLURM_JOB_NODELIST"] = variables["SLURM_NODELIST"] = worker_names(workload, launch);
  variables["SLURMD_NODENAME"] = worker_name(workload, rank);
  variables["SLURM_NODEID"] = variables["SLURM_PROCID"] = std::to_string(rank);
  variables["SLURM_LOCALID"] = "0";
}

}  // namespace

Command command_for(AttemptId id, const Launch& launch, const Account& account, int rank,
                    const Variables& own) {
  const Worker& worker = launch.workers[rank];
  Variables variables = launch.environment;
  add_defaults(variables, worker);
  add_place(variables, id.workload, launch, rank);
  variables["TENURE_CARDS"] = fmt::to_string(fmt::join(worker.cards, ","));
  variables["TENURE_WORKLOAD"] = std::to_string(id.workload.value);
  variables["TENURE_ATTEMPT"] = std::to_string(id.number);
  variables["TENURE_WORK_DIR"] = private_folder_inside;
  variables["TENURE_CHECKPOINT"] = fs::path(private_folder_inside) / checkpoint_folder;
  variables["TENURE_OUTPUT"] = fs::path(private_folder_inside) / output_folder;
  variables["HOME"] = account.linked ? account.home : private_folder_inside;
  variables["USER"] = variables["LOGNAME"] = account.name;
  for (const auto& [name, value] : own) variables[name] = value;

  Command command{.words = launch.command,
                  .attended = launch.attended && rank == 0,
                  .idle = is_led(launch) && rank != 0};
  for (const auto& [name, value] : variables) command.environment.push_back(name + "=" + value);
  return command;
}

std::string worker_name(WorkloadId workload, int rank) {
  return fmt::format("tenure-{}-{}", workload.value, rank);
}

std::string worker_names(WorkloadId workload, const Launch& launch) {
  std::string names = worker_name(workload, 0);
  for (int rank = 1; rank < std::ssize(launch.workers); ++rank) {
    names += ',' + worker_name(workload, rank);
  }
  return names;
}

}  // namespace tenure::backends
