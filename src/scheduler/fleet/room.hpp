#pragma once

// What is free on one node, and what one worker needs of it.

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <vector>

#include "base/amounts.hpp"

namespace tenure::scheduler {

// Inside the scheduler, things are named by their positions in its tables.
inline constexpr int none = -1;

using CardList = boost::container::small_vector<std::int16_t, 8>;

struct Card {
  static constexpr int several = -2;

  std::int16_t free = 0;  // thousandths of a GPU
  std::int16_t size = 0;  // under a thousand for a MIG instance
  std::int16_t kind = 0;  // in the fleet's list of devices
  bool on_loan = false;   // some work on it holds a loan
  int group = none;       // whose work is on it, or `several`

  friend auto operator<=>(const Card&, const Card&) = default;
};

struct Room {
  MilliCpu cpus;
  Bytes memory;
  boost::container::small_vector<Card, 8> cards;

  [[nodiscard]] MilliGpu free_gpus() const {
    MilliGpu free;
    for (const Card& card : cards) free.value += std::max<int>(card.free, 0);
    return free;
  }
};

struct Need {
  int cards = 0;
  int share = 0;  // thousandths of a GPU on each card
  MilliCpu cpus;
  Bytes memory;
  int group = none;
  int node = none;          // the only one that will do
  std::vector<bool> kinds;  // the devices that will do

  // `alone` is for work that may not share a card with another group.
  [[nodiscard]] bool accepts(const Card& card, bool alone) const {
    return card.free >= share && kinds[card.kind] &&
           (card.group == none || card.group == group || (!alone && !card.on_loan));
  }

  // How many such workers fit in `room`, counting no further than `most`.
  [[nodiscard]] int workers_in(const Room& room, bool alone, int most) const {
    if ((cpus && cpus > room.cpus) || (memory && memory > room.memory)) return 0;
    std::int64_t fit = most;
    if (cards > 0) {
      int shares = 0;
      for (const Card& card : room.cards) {
        if (accepts(card, alone)) shares += card.free < 2 * share ? 1 : card.free / share;
      }
      if (shares < cards) return 0;
      if (most == 1) return 1;
      fit = std::min<std::int64_t>(fit, shares / cards);
    }
    if (cpus) fit = std::min(fit, room.cpus.value / cpus.value);
    if (memory) fit = std::min(fit, room.memory.value / memory.value);
    return static_cast<int>(fit);
  }
};

// Where one worker is.
struct Berth {
  int node = none;
  CardList cards;
};

// What one worker takes of a node.
struct Footprint {
  MilliCpu cpus;
  Bytes memory;
  int share = 0;
  int group = none;
  bool on_loan = false;
  CardList cards;

  void occupy(Room& room) const {
    room.cpus -= cpus;
    room.memory -= memory;
    for (const int index : cards) {
      Card& card = room.cards[index];
      card.free = static_cast<std::int16_t>(card.free - share);
      card.on_loan = card.on_loan || on_loan;
      card.group = card.group == none || card.group == group ? group : Card::several;
    }
  }
};

}  // namespace tenure::scheduler
