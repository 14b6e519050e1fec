// Which of a fleet's nodes and cards are in service.

#include <algorithm>

#include "base/contains.hpp"
#include "scheduler/fleet/fleet.hpp"

namespace tenure::scheduler {
namespace {

int count_in(std::vector<Fleet::Shape>& shapes, const Room& room) {
  auto shape = std::ranges::find_if(shapes, [&](const Fleet::Shape& each) {
    return each.room.cpus == room.cpus && each.room.memory == room.memory &&
           each.room.cards == room.cards;
  });
  if (shape == shapes.end()) shape = shapes.insert(shape, {.room = room});
  ++shape->nodes;
  return static_cast<int>(shape - shapes.begin());
}

}  // namespace

Fleet::Fleet(const Pool& pool)
    : groups_share_cards_(pool.gpu_sharing == GpuSharing::any),
      open_(pool.nodes.size()),
      bare_(pool.nodes.size()) {
  for (const Node& node : pool.nodes) {
    Host& host = hosts_.emplace_back();
    host.condition.node = node.name;
    host.built = {.cpus = node.cpus, .memory = node.memory};
    for (const Device& device : node.devices) {
      auto kind = std::ranges::find(devices_, device);
      if (kind == devices_.end()) kind = devices_.insert(kind, device);
      const auto size = static_cast<std::int16_t>(device.size.value);
      host.built.cards.push_back(
          {.free = size, .size = size, .kind = static_cast<std::int16_t>(kind - devices_.begin())});
    }
    count_in(shapes_as_built_, host.built);
  }
}

void Fleet::set_condition(int node, Condition condition) {
  hosts_[node].condition = std::move(condition);
}

std::optional<Time> Fleet::inspect(Time now) {
  std::optional<Time> next;
  shapes_.clear();
  capacity_ = {};
  for (int node = 0; node < size(); ++node) {
    Host& host = hosts_[node];
    Condition& condition = host.condition;
    std::erase_if(condition.maintenance, [&](const Maintenance& it) { return it.until <= now; });
    host.alive = !condition.down;
    for (const Maintenance& work : condition.maintenance) {
      host.alive = host.alive && now < work.from;
      next = std::min(next.value_or(Time::max()), now < work.from ? work.from : work.until);
    }
    host.in_service = host.alive && condition.takes_work();
    host.whole = host.built;
    for (int index = 0; index < std::ssize(host.whole.cards); ++index) {
      Card& card = host.whole.cards[index];
      if (contains(condition.faulty, index) || contains(condition.excluded, index) ||
          contains(condition.foreign, index)) {
        card.free = 0;
      }
    }
    if (host.alive) capacity_ += {host.whole.free_gpus(), host.whole.cpus, host.whole.memory};
    host.shape = host.in_service ? count_in(shapes_, host.whole) : none;
    open_[node].empty_cards = none;  // it has not been counted in the new shapes
    refresh(node);
  }
  capacity_ = least(capacity_, Resources::unlimited());
  forgotten_ = loosenings() + 1;
  loosened_.clear();
  ++free_shapes_version_;
  return next;
}

bool Fleet::closes_before(int node, Time ends) const {
  return std::ranges::any_of(hosts_[node].condition.maintenance,
                             [&](const Maintenance& work) { return work.from < ends; });
}

}  // namespace tenure::scheduler
