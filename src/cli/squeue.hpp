#pragma once

// What Slurm's own commands say.

#include <string>
#include <vector>

#include "base/result.hpp"

namespace tenure::cli {

Result<std::string> ask_slurm(const std::vector<std::string>& words);

// `field` is one of squeue's, such as `%N`.
Result<std::string> from_squeue(const std::string& job, std::string_view field);

Result<std::vector<std::string>> ended_or_gone(std::vector<std::string> jobs);

// Whether `scontrol show burst`, which printed `buffers`, counts disks for the job.
bool has_buffer(std::string_view buffers, const std::string& job);

}  // namespace tenure::cli
