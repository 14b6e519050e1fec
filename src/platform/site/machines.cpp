#include "platform/site/machines.hpp"

#include <algorithm>
#include <set>

namespace tenure::platform {
namespace {

std::vector<scheduler::Pool>::iterator home_pool(scheduler::Site& site) {
  std::set<std::string_view> budgeted;
  for (const scheduler::Group& group : site.groups) {
    for (const scheduler::Budget& budget : group.budgets) budgeted.insert(budget.pool);
  }
  if (budgeted.empty() || budgeted.contains(first_name)) budgeted = {first_name};
  return std::ranges::find_if(site.pools,
                              [&](const auto& pool) { return budgeted.contains(pool.name); });
}

scheduler::Node node_of(const backends::Machine& machine) {
  scheduler::Node node{.name = machine.name, .cpus = machine.cpus, .memory = machine.memory};
  for (const backends::Card& card : machine.cards)
    node.devices.push_back({card.model, card.memory, card.size, card.device_class, card.divisible});
  return node;
}

}  // namespace

void place_machines(scheduler::Site& site, const backends::Inventory& inventory) {
  const auto home = home_pool(site);
  for (const backends::Machine& machine : inventory.machines) {
    const auto pool = machine.pool.empty()
                          ? home
                          : std::ranges::find(site.pools, machine.pool, &scheduler::Pool::name);
    if (pool != site.pools.end()) pool->nodes.push_back(node_of(machine));
  }
  std::rotate(site.pools.begin(), home, home + 1);
}

Result<> follow_machines(scheduler::Scheduler& scheduler, const backends::Inventory& inventory) {
  scheduler::Site site = scheduler.site();
  for (scheduler::Pool& pool : site.pools) pool.nodes.clear();
  place_machines(site, inventory);
  const auto nodes = &scheduler::Pool::nodes;
  if (!std::ranges::equal(site.pools, scheduler.site().pools, {}, nodes, nodes)) {
    TRY(scheduler.refit(std::move(site)));
  }
  for (const backends::Machine& machine : inventory.machines) {
    Result<scheduler::Condition> condition = scheduler.condition(machine.name);
    if (!condition) continue;  // its pool does not exist
    std::vector<int> withheld;
    for (int card = 0; card < std::ssize(machine.cards); ++card) {
      if (machine.cards[card].withheld) withheld.push_back(card);
    }
    auto now = std::tie(condition->down, condition->unschedulable, condition->foreign);
    const auto wanted = std::tie(machine.down, machine.unschedulable, withheld);
    if (now == wanted) continue;
    now = wanted;
    for (std::vector<int>* cards : {&condition->excluded, &condition->faulty}) {
      std::erase_if(*cards, [&](int card) { return card >= std::ssize(machine.cards); });
    }
    TRY(scheduler.set_condition(*std::move(condition)));
  }
  return {};
}

bool is_simulated(const backends::Inventory& inventory) {
  return std::ranges::any_of(inventory.machines, &backends::Machine::simulated);
}

std::string no_gpu_hint(const backends::Inventory& inventory) {
  const auto has_cards = [](const backends::Machine& machine) { return !machine.cards.empty(); };
  if (std::ranges::any_of(inventory.machines, has_cards)) return "";
  if (inventory.is_cluster)
    return "No node of the cluster offers a GPU by a driver that Tenure knows.";
  return "This machine has no GPU; to try Tenure without one, start the server with "
         "--simulated-gpus 8.";
}

void add_sentence(std::string& message, std::string_view sentence) {
  if (sentence.empty()) return;
  message += message.ends_with('.') || message.ends_with('?') ? " " : ". ";
  message += sentence;
}

}  // namespace tenure::platform
