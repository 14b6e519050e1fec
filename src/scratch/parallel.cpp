#include "scratch/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace tenure::scratch {
namespace {

// Each waits for a disk or the network, so the number of CPUs is no guide. By default, sshd starts
// to turn connections away when ten are still signing in.
constexpr std::size_t most_at_once = 8;

}  // namespace

Result<> in_parallel(std::size_t count, const std::function<Result<>(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_failed = false;
  Result<> outcome;
  const auto take_turns = [&] {
    for (std::size_t own = next++; own < count && !has_failed; own = next++) {
      Result<> done = work(own);
      if (!done && !has_failed.exchange(true)) outcome = std::move(done);
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (std::size_t i = 1; i < std::min(count, most_at_once); ++i)
      helpers.emplace_back(take_turns);
    take_turns();
  }
  return outcome;
}

}  // namespace tenure::scratch
