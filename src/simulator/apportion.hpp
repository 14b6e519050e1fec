#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tenure::simulator {

struct Claimant {
  double weight = 0;
  std::int64_t least = 0;
  std::int64_t most = INT32_MAX;
};

// Shares out `total` whole units as nearly by weight as the bounds allow, which must admit it. With
// no weight at all, evenly.
std::vector<std::int64_t> apportion(std::int64_t total, std::span<const Claimant> claimants);

}  // namespace tenure::simulator
