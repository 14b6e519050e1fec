#pragma once

// What Slurm's own commands say.

#include <map>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace tenure::cli {

Result<std::string> ask_slurm(const std::vector<std::string>& words);

// `field` is one of squeue's, such as `%N`.
Result<std::string> from_squeue(const std::string& job, std::string_view field);

enum class Standing : std::uint8_t { live, ended, gone };

Result<std::map<std::int64_t, Standing>> standings_of(const std::vector<std::int64_t>& jobs);

}  // namespace tenure::cli
