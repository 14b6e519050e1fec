#pragma once

// What a script's #SBATCH lines mean here.

#include <functional>

#include "platform/slurm/shape.hpp"
#include "scratch/wish.hpp"

namespace tenure::platform {

// The things on this site that a script may name.
struct SiteNames {
  std::vector<std::string> pools;
  std::vector<std::string> queues;
  std::vector<std::string> models;
  std::function<Result<bool>(const std::string& project)> may_submit_to;
  bool heeds_storage_lines = true;
};

// What the lines ask of each attempt.
struct ScriptSettings {
  Tasks tasks;
  std::string folder;
  std::string input;  // this and the next two are sbatch's patterns, such as "%x-%j.out"
  std::string output;
  std::string error;
  bool append = false;
  std::optional<std::string> gpu_bind;  // for `srun` to read
};
BOOST_DESCRIBE_STRUCT(ScriptSettings, (), (tasks, folder, input, output, error, append, gpu_bind))

struct ScriptReading {
  ScriptSettings settings;
  std::vector<std::string> notes;  // one for each thing that is ignored, by line
  std::optional<scratch::Wish> wish;
};

// Fills in the command of a submission that has a script, and what else it leaves out. An error
// names its line.
Result<ScriptReading> apply_script(Submission& submission, const SiteNames& site);

}  // namespace tenure::platform
