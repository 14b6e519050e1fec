#include "simulator/apportion.hpp"

#include <queue>

namespace tenure::simulator {

// Sainte-Laguë's method, which favours neither large claimants nor small ones.
std::vector<std::int64_t> apportion(std::int64_t total, std::span<const Claimant> claimants) {
  std::vector<std::int64_t> parts(claimants.size());
  // On a tie, the one that has less, and then the first.
  std::priority_queue<std::tuple<double, std::int64_t, std::ptrdiff_t>> next;
  const auto line_up = [&](std::ptrdiff_t i) {
    if (parts[i] < claimants[i].most)
      next.emplace(claimants[i].weight / (static_cast<double>(parts[i]) + 0.5), -parts[i], -i);
  };
  for (std::ptrdiff_t i = 0; i < std::ssize(claimants); ++i) {
    total -= parts[i] = claimants[i].least;
    line_up(i);
  }
  for (; total > 0 && !next.empty(); --total) {
    const std::ptrdiff_t i = -std::get<2>(next.top());
    next.pop();
    ++parts[i];
    line_up(i);
  }
  return parts;
}

}  // namespace tenure::simulator
