#pragma once

// The baseline: best fit by a scan of every card, with no budgets, lanes or records.

#include <array>

#include "load.hpp"

namespace tenure::bench {

class PlainScan {
 public:
  explicit PlainScan(int nodes) : nodes_(nodes) {}

  // Places workers until one does not fit. Returns how many it placed.
  int place(const scheduler::Request& request);

 private:
  struct Node {
    MilliCpu cpus = node_size.cpus;
    Bytes memory = node_size.memory;
    std::array<std::int64_t, cards> used{};
  };

  std::vector<Node> nodes_;
};

}  // namespace tenure::bench
