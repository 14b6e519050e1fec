#include "scheduler/fleet/fleet.hpp"

#include <algorithm>

namespace tenure::scheduler {
namespace {

// Keeps back, in `room`, the part of a claimant's hold that its victims do not still occupy.
void keep_for(int claimant, const Fleet::Host& host, Room& room) {
  Room held = host.whole;
  Room vacating = host.whole;
  for (const Resident& resident : host.residents) {
    if (resident.work == claimant) resident.footprint.occupy(held);
    if (resident.tenancy.claimant == claimant) resident.footprint.occupy(vacating);
  }
  room.cpus -= std::max(vacating.cpus - held.cpus, {});
  room.memory -= std::max(vacating.memory - held.memory, {});
  for (std::size_t i = 0; i < room.cards.size(); ++i) {
    const int kept = std::max(vacating.cards[i].free - held.cards[i].free, 0);
    room.cards[i].free = static_cast<std::int16_t>(room.cards[i].free - kept);
  }
}

void narrow(Room& room, const Room& other) {
  room.cpus = std::min(room.cpus, other.cpus);
  room.memory = std::min(room.memory, other.memory);
  for (std::size_t i = 0; i < room.cards.size(); ++i) {
    Card& card = room.cards[i];
    const Card& same = other.cards[i];
    card.free = std::min(card.free, same.free);
    card.on_loan = card.on_loan || same.on_loan;
    if (same.group != none && same.group != card.group) {
      card.group = card.group == none ? same.group : Card::several;
    }
  }
}

template <class Visit>
void each_node(std::span<const Berth> berths, Visit visit) {
  for (std::size_t i = 0; i < berths.size(); ++i) {
    if (i == 0 || berths[i].node != berths[i - 1].node) visit(berths[i].node);
  }
}

}  // namespace

Room Fleet::open_to(int node, int claimant) const {
  const Host& host = hosts_[node];
  Room room = host.whole;
  int last_kept = none;
  bool earlier = true;
  for (const Resident& resident : host.residents) {
    earlier = earlier && resident.work != claimant;
    if (resident.tenancy.stay != Stay::held) {
      resident.footprint.occupy(room);
    } else if (earlier && resident.work != last_kept) {
      last_kept = resident.work;
      keep_for(resident.work, host, room);
    }
  }
  narrow(room, future_without(node, [&](const Resident& each) { return each.work == claimant; }));
  return room;
}

void Fleet::add(int work, std::span<const Berth> berths, const Footprint& each,
                const Tenancy& tenancy) {
  for (const Berth& berth : berths) {
    Resident& resident = hosts_[berth.node].residents.emplace_back(work, tenancy, each);
    resident.footprint.cards = berth.cards;
    resident.footprint.on_loan = tenancy.on_loan;
  }
  each_node(berths, [&](int node) { refresh(node); });
}

void Fleet::update(int work, std::span<const Berth> berths, const Tenancy& tenancy) {
  each_node(berths, [&](int node) {
    for (Resident& resident : hosts_[node].residents) {
      if (resident.work != work) continue;
      resident.tenancy = tenancy;
      resident.footprint.on_loan = tenancy.on_loan;
    }
    refresh(node);
    loosen(node);
  });
}

void Fleet::remove(int work, std::span<const Berth> berths) {
  each_node(berths, [&](int node) {
    std::erase_if(hosts_[node].residents, [&](const Resident& each) { return each.work == work; });
    refresh(node);
    loosen(node);
  });
}

void Fleet::reserve(std::span<const int> nodes) {
  for (const int node : reserved_) {
    hosts_[node].reserved = false;
    loosen(node);
  }
  reserved_.assign(nodes.begin(), nodes.end());
  for (const int node : reserved_) hosts_[node].reserved = true;
}

Outline Fleet::outline_of(const Room& room) const {
  Outline outline;
  for (const Card& card : room.cards) {
    outline.widest = std::max(outline.widest, card.free);
    if (card.free == card.size) {
      ++outline.empty_cards;
    } else if (card.free > 0) {
      const bool for_all = groups_share_cards_ || card.group < 0;
      outline.sharers |= for_all ? ~std::uint64_t{0} : Outline::bit_of(card.group);
    }
  }
  return outline;
}

void Fleet::refresh(int node) {
  count_if_free(node, -1);
  Host& host = hosts_[node];
  host.in_flux = false;
  host.has_doomed = false;
  host.least_loss.reset();
  for (const Resident& resident : host.residents) {
    host.in_flux = host.in_flux || resident.tenancy.stay != Stay::running;
    if (const auto& loss = resident.tenancy.yields; loss && !resident.departing()) {
      host.least_loss = least(host.least_loss.value_or(*loss), *loss);
    }
    host.has_doomed = host.has_doomed || resident.tenancy.stay == Stay::doomed;
  }
  host.future = future_without(node, [](const Resident&) { return false; });
  host.open = host.in_flux ? open_to(node, std::numeric_limits<int>::max()) : host.future;
  open_[node] = outline_of(host.open);
  if (host.residents.empty()) open_[node].empty_shape = host.shape;
  const auto gives_way = [](const Resident& resident) {
    return resident.tenancy.yields.has_value();
  };
  bare_[node] = outline_of(host.least_loss ? future_without(node, gives_way) : host.future);
  count_if_free(node, 1);
}

void Fleet::count_if_free(int node, int sign) {
  const Host& host = hosts_[node];
  if (host.shape == none || open_[node].empty_cards != std::ssize(host.whole.cards)) return;
  int& count = shapes_[host.shape].with_all_gpus_free;
  if (count == 0 || count + sign == 0) ++free_shapes_version_;
  count += sign;
}

void Fleet::loosen(int node) {
  // Past this length, looking at every node is as quick as reading the list.
  const std::ptrdiff_t useful = size() + 16;
  if (std::ssize(loosened_) >= 2 * useful) {
    loosened_.erase(loosened_.begin(), loosened_.begin() + useful);
    forgotten_ += useful;
  }
  loosened_.push_back(node);
}

}  // namespace tenure::scheduler
