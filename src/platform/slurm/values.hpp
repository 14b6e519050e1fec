#pragma once

// Values as Slurm spells them.

#include <optional>
#include <string>
#include <vector>

#include "base/amounts.hpp"
#include "base/counts.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace tenure::platform {

// M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. Zero, also spelled UNLIMITED, is no limit.
Result<Duration> parse_slurm_time(std::string_view text);

// Mebibytes, unless K, M, G or T follows, with or without B.
Result<Bytes> parse_slurm_size(std::string_view text);

// Those of `models` that a GPU type such as `a100`, `tesla_v100` or `1g.10gb` stands for.
std::vector<std::string> models_of_type(std::string_view type,
                                        const std::vector<std::string>& models);

}  // namespace tenure::platform
