#pragma once

// Counts as `sbatch` and `srun` take them.

#include <string>

#include "base/result.hpp"

namespace tenure {

// Plain digits, for a number from `least` to `most`.
Result<int> parse_count(std::string_view text, int least = 1, int most = 1'000'000);

struct TypedCount {
  std::string type;  // any when empty
  int count = 1;
};

// GPUs, as `2`, `a100:2` or `a100`.
Result<TypedCount> parse_typed_count(std::string_view text);

}  // namespace tenure
