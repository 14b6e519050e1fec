#include "plain_scan.hpp"

#include <algorithm>
#include <numeric>

namespace tenure::bench {

int PlainScan::place(const scheduler::Request& request) {
  const std::int64_t share = std::min(request.gpus, one_gpu).value;
  const std::int64_t wanted = request.gpus.value / share;
  const auto fits = [&](std::int64_t used) { return used + share <= one_gpu.value; };
  for (int worker = 0; worker < request.workers; ++worker) {
    Node* best = nullptr;
    std::int64_t fullest = -1;
    for (Node& node : nodes_) {
      if (node.cpus < request.cpus || node.memory < request.memory) continue;
      if (std::ranges::count_if(node.used, fits) < wanted) continue;
      const std::int64_t used = std::accumulate(node.used.begin(), node.used.end(), std::int64_t{});
      if (used > fullest) std::tie(best, fullest) = std::pair(&node, used);
    }
    if (best == nullptr) return worker;
    best->cpus -= request.cpus;
    best->memory -= request.memory;
    std::ranges::sort(best->used, std::greater{});
    std::for_each_n(std::ranges::find_if(best->used, fits), wanted,
                    [&](auto& used) { used += share; });
  }
  return request.workers;
}

}  // namespace tenure::bench
