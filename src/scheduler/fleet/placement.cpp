#include "scheduler/fleet/placement.hpp"

#include <algorithm>
#include <deque>
#include <limits>

namespace tenure::scheduler {
namespace {

constexpr double no_fit = std::numeric_limits<double>::infinity();
// For each free GPU, so that fuller nodes win where nothing else decides.
constexpr double roominess = 0.0005;
// For breaking into an empty card, so that a fraction does so only for a real gain.
constexpr double opening = 0.001;

struct Choice {
  double rise = no_fit;  // in the node's cost
  int first_card = 0;
};

// Where a worker would do the least harm in one room.
Choice choose(const Mix& mix, const Search& search, const Room& room) {
  const Need& need = *search.need;
  if (need.workers_in(room, search.alone, 1) == 0) return {};
  const Mix::Leftover before = mix.leftover(room);
  const double gpus = need.cards * need.share / static_cast<double>(one_gpu.value);
  const double baseline = mix.cost(before) - roominess * before.free;
  Mix::Leftover taken = before;
  taken.free -= gpus;
  taken.cpus -= static_cast<double>(need.cpus.value);
  taken.memory -= static_cast<double>(need.memory.value);
  if (need.cards == 0) return {.rise = mix.cost(taken) - baseline};

  Choice best;
  const Card* previous = nullptr;
  for (int index = 0; index < std::ssize(room.cards); ++index) {
    const Card& card = room.cards[index];
    if (!need.accepts(card, search.alone)) continue;
    if (previous != nullptr && previous->free == card.free && previous->kind == card.kind) continue;
    previous = &card;
    Card used = card;
    used.free = static_cast<std::int16_t>(card.free - need.share);
    const bool empty = card.free == card.size;
    Mix::Leftover after = taken;
    after.wasted += mix.waste(used) - mix.waste(card);
    after.empty_cards -= empty ? need.cards : 0;
    const double rise =
        mix.cost(after) - baseline + gpus * mix.price(card.kind) + (empty ? opening : 0);
    if (rise < best.rise) best = {rise, index};
    if (need.cards > 1) break;  // whole cards on one node are as good as each other
  }
  return best;
}

CardList cards_from(int first, const Search& search, const Room& room) {
  CardList cards;
  for (int index = first; std::ssize(cards) < search.need->cards; ++index) {
    if (search.need->accepts(room.cards[index], search.alone)) {
      cards.push_back(static_cast<std::int16_t>(index));
    }
  }
  return cards;
}

}  // namespace

std::vector<Vacancy> open_vacancies(const Fleet& fleet, const Search& search) {
  std::vector<Vacancy> vacancies;
  vacancies.reserve(std::min(fleet.size(), 256));
  std::vector<int> empty_listed(fleet.shapes().size());
  for (int node = 0; node < fleet.size(); ++node) {
    const Outline outline = fleet.open_outline(node);
    if (!outline.may_fit(*search.need)) continue;
    const int shape = outline.empty_shape;
    if ((shape != none && empty_listed[shape] == search.workers) || !search.may_use(fleet, node))
      continue;
    if (shape != none) ++empty_listed[shape];
    vacancies.push_back({node, &fleet[node].open});
  }
  return vacancies;
}

std::optional<std::vector<Berth>> place(const Mix& mix, const Search& search,
                                        std::span<const Vacancy> vacancies) {
  struct Option {
    Vacancy vacancy;
    Choice choice;
  };
  std::vector<Option> options;
  options.reserve(vacancies.size());
  for (const Vacancy& vacancy : vacancies) {
    const Choice choice = choose(mix, search, *vacancy.room);
    if (choice.rise < no_fit) options.push_back({vacancy, choice});
  }

  const Need& need = *search.need;
  std::vector<Berth> berths;
  std::optional<std::deque<Room>> part_filled;  // by earlier workers
  while (!options.empty()) {
    Option& best = *std::ranges::min_element(options, {}, [](auto& it) { return it.choice.rise; });
    if (best.choice.rise == no_fit) break;
    const Room& room = *best.vacancy.room;
    berths.push_back({best.vacancy.node, cards_from(best.choice.first_card, search, room)});
    if (std::ssize(berths) == search.workers) {
      std::ranges::stable_sort(berths, {}, &Berth::node);
      return berths;
    }
    if (!part_filled) part_filled.emplace();
    Room& left = part_filled->emplace_back(room);
    Footprint{need.cpus, need.memory, need.share, need.group, false, berths.back().cards}.occupy(
        left);
    best = {{best.vacancy.node, &left}, choose(mix, search, left)};
  }
  return std::nullopt;
}

}  // namespace tenure::scheduler
