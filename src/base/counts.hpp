#pragma once

// Counts as `sbatch` and `srun` take them.

#include <string>
#include <vector>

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

// The entries of a `--gres` list, without the `gres:` or `gres/` that each may begin with.
std::vector<std::string_view> resources_in(std::string_view list);

// How many units it takes to hold `amount`.
template <class Number>
constexpr Number rounded_up(Number amount, std::type_identity_t<Number> unit) {
  return amount / unit + (amount % unit > 0 ? 1 : 0);
}

}  // namespace tenure
