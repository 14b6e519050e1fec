#pragma once

// What people send to run something. Whatever is left out has a default.

#include <map>

#include "platform/length/judgement.hpp"
#include "scheduler/request.hpp"

namespace tenure::platform {

struct Target;

using Variables = std::map<std::string, std::string>;

// All but `workers` are for each worker.
struct Size {
  std::optional<int> workers;
  std::optional<MilliGpu> gpus;
  std::optional<MilliCpu> cpus;
  std::optional<Bytes> memory;
  std::optional<Bytes> gpu_memory;
};
BOOST_DESCRIBE_STRUCT(Size, (), (workers, gpus, cpus, memory, gpu_memory))

// Where a job was submitted from. It is used only for a user with a linked Unix account.
struct Origin {
  std::string folder;
  Variables environment;
};
BOOST_DESCRIBE_STRUCT(Origin, (), (folder, environment))

struct VolumeChoice {
  std::string name;
  std::optional<bool> read_only;
};
BOOST_DESCRIBE_STRUCT(VolumeChoice, (), (name, read_only))

struct Surroundings {
  Variables environment;  // set for the job, over those of its origin
  std::optional<Origin> origin;
  std::optional<std::vector<VolumeChoice>> volumes;  // left out: all that its user has access to
  std::vector<std::string> secrets;                  // given as variables
  std::vector<std::string> secret_files;             // given as files
  std::optional<bool> attended;  // the command starts once its owner connects, and talks to them
  // On Kubernetes:
  std::optional<std::string> image;        // the site's default, if left out
  std::optional<std::string> pull_secret;  // names a secret that holds its registry's login
};
BOOST_DESCRIBE_STRUCT(Surroundings, (),
                      (environment, origin, attended, volumes, secrets, secret_files, image,
                       pull_secret))

struct Submission : Size, Surroundings {
  std::vector<std::string> command;
  std::optional<std::string> name;
  std::optional<std::string> project;
  std::optional<std::string> pool;
  std::optional<std::string> queue;
  std::optional<scheduler::Tier> tier;
  std::optional<scheduler::Urgency> urgency;
  std::optional<bool> protected_;
  std::vector<std::string> models;
  std::optional<std::string> device_class;  // on Kubernetes
  std::optional<Duration> time_limit;
  std::optional<Duration> expected_run;
  std::optional<Duration> grace;
  std::optional<scheduler::AutoQueue> auto_queue;
  std::optional<Length> length;  // overrules the judgement

  // In place of `command`: a script, whose #SBATCH lines give what is left out here.
  std::optional<std::string> script;
  std::optional<std::string> script_name;
  std::vector<std::string> arguments;
  // As Slurm spells them: "0-99%4", "afterok:12".
  std::optional<std::string> array;
  std::optional<std::string> dependency;
};
BOOST_DESCRIBE_STRUCT(Submission, (Size, Surroundings),
                      (command, name, project, pool, queue, tier, urgency, protected_, models,
                       time_limit, expected_run, grace, auto_queue, length, script, script_name,
                       arguments, array, dependency, device_class))

// Submitting is judged over the project and pool that it names.
void aim(const Submission& submission, Target& target);

Result<> check_workload_name(std::string_view name);

// Rejects a command, name or environment that no process could be given.
Result<> check_runnable(const Submission& submission);

// Its own name, else its program's.
std::string name_of(const Submission& submission);

}  // namespace tenure::platform
