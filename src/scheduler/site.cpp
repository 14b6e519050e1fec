#include "scheduler/site.hpp"

#include "scheduler/words.hpp"

namespace tenure::scheduler {

Lending lending_of(Preset preset) {
  switch (preset) {
    case Preset::cautious:
      return {
          .largest_loan = 30, .never_lent = 70, .recall_at = 80, .pace = Pace{10, Duration{10}}};
    case Preset::open: return {.largest_loan = 100, .never_lent = 0};
    case Preset::off: break;
  }
  return {.largest_loan = 0, .never_lent = 100};
}

Resources capacity_of(const Pool& pool) {
  Resources capacity;
  for (const Node& node : pool.nodes) {
    capacity += {.cpus = node.cpus, .memory = node.memory};
    for (const Device& device : node.devices) capacity.gpus += device.size;
  }
  return least(capacity, Resources::unlimited());
}

Result<> check_mins(const Site& site, const Pool& pool) {
  Resources promised;
  for (const Group& group : site.groups) {
    for (const Budget& budget : group.budgets) {
      if (budget.pool == pool.name) promised += budget.min.amounts();
    }
  }
  const Resources capacity = capacity_of(pool);
  if (promised.fits_in(capacity)) return {};
  const Resource scarce = first_over(promised, capacity);
  return fail(Fault::refused, "the Mins in pool {} add up to {}, past its capacity of {}",
              pool.name, in_words(promised, scarce), in_words(capacity, scarce));
}

}  // namespace tenure::scheduler
