#pragma once

// Whether a workload has room, without looking again at nodes that had none and have not changed.

#include <cstdint>
#include <optional>

#include "scheduler/fleet/fleet.hpp"

namespace tenure::scheduler {

// What a workload looks for, and where it may look.
struct Search {
  const Need* need = nullptr;
  int workers = 1;
  bool alone = true;  // it shares no card with another group
  bool passes_reservation = false;
  std::optional<Time> ends;  // by its time limit

  [[nodiscard]] bool may_use(const Fleet& fleet, int node) const {
    const Fleet::Host& host = fleet[node];
    return host.in_service && (passes_reservation || !host.reserved) &&
           (need->node == none || need->node == node) &&
           !(ends && fleet.closes_before(node, *ends));
  }
  [[nodiscard]] int workers_in(const Room& room) const {
    return need->workers_in(room, alone, workers);
  }
  // How many of its workers could start on `node` now.
  [[nodiscard]] int open_on(const Fleet& fleet, int node) const {
    if (!fleet.open_outline(node).may_fit(*need) || !may_use(fleet, node)) return 0;
    return workers_in(fleet[node].open);
  }
};

// What earlier searches for the same thing found on the nodes that are not reserved.
class Findings {
 public:
  // Whether `fit(node)`, a number of workers, adds up to all that `search` needs. For a node
  // that is not reserved, it must not grow unless the fleet counts that node as loosened.
  template <class Fit>
  bool enough(const Fleet& fleet, const Search& search, Fit fit) {
    int wanted = search.workers;
    if (search.passes_reservation) {
      for (const int node : fleet.reserved()) wanted -= fit(node);
      if (wanted <= 0) return true;
    }
    const auto suffices = [&](int node, int& total) {
      const int found = fit(node);
      if (found == 0 || fleet[node].reserved) return false;
      total += found;
      if (found >= wanted) witness_ = node;
      return found >= wanted;
    };
    int total = 0;
    if (witness_ != none && suffices(witness_, total)) return true;
    witness_ = none;
    if (seen_ == fleet.loosenings() && at_most_ < wanted) return false;

    if (const auto loosened = fleet.loosened_since(seen_)) {
      total = at_most_;
      for (const int node : *loosened) {
        if (suffices(node, total)) return true;
      }
      // Room that has just come is mostly taken at once, so it is looked at again, not counted.
      constexpr std::size_t worth_rereading = 16;
      if (total < wanted && (total == at_most_ || loosened->size() > worth_rereading)) {
        remember(fleet, total);
      }
      if (total < wanted) return false;
    }
    total = 0;
    for (int node = 0; node < fleet.size(); ++node) {
      if (suffices(node, total) || total >= wanted) return true;
    }
    remember(fleet, total);
    return false;
  }

 private:
  void remember(const Fleet& fleet, int total) {
    seen_ = fleet.loosenings();
    at_most_ = total;
  }

  std::int64_t seen_ = -1;
  int at_most_ = 0;     // workers that fitted then
  int witness_ = none;  // a node on which all of them last fitted
};

}  // namespace tenure::scheduler
