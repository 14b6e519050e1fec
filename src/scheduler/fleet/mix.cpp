#include "scheduler/fleet/mix.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace tenure::scheduler {
namespace {

constexpr double thousand = 1000;
constexpr std::int64_t relearn_every = 256;  // requests; more often at first

// How soon a remainder that nobody takes is given up for lost, beside the rates of requests.
constexpr double impatience = 0.0003;
// How many part-used cards halve each one's chance of the next request that fits them.
constexpr double rivals = 10;
constexpr double stranding_weight = 0.3;
constexpr double stranding_spread = 0.5;
constexpr double odd_card_weight = 0.02;
constexpr double price_weight = 0.1;

// A smooth max(x, 0), from a table since it is asked for on every node.
double soft_excess(double x) {
  constexpr double reach = 12;
  constexpr int steps = 16;
  static const auto table = [] {
    std::array<double, static_cast<std::size_t>(2 * reach * steps) + 2> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = std::log1p(std::exp(static_cast<double>(i) / steps - reach));
    }
    return values;
  }();
  if (std::abs(x) >= reach) return std::max(x, 0.0);
  const double position = (x + reach) * steps;
  const auto i = static_cast<std::size_t>(position);
  return table[i] + (table[i + 1] - table[i]) * (position - static_cast<double>(i));
}

}  // namespace

void Mix::Appetite::add(double amount, double gpus, int workers) {
  sum += workers * amount;
  sum_of_squares += workers * amount * amount / gpus;
}

void Mix::Appetite::learn(double gpus) {
  if (sum == 0) return;
  gpus_per_unit = gpus / sum;
  const double variance = sum_of_squares * gpus / (sum * sum) - 1;
  spread = stranding_spread * std::sqrt(std::max(variance, 0.01));
}

double Mix::Appetite::stranded(double usable_gpus, double root, double free) const {
  if (gpus_per_unit == 0) return 0;
  const double deviation = spread * root;
  return deviation * soft_excess((usable_gpus - free * gpus_per_unit) / deviation);
}

void Mix::observe(const Need& need, int workers, const Fleet& fleet) {
  if (need.cards == 0) return;
  const double gpus = need.cards * need.share / thousand;
  workers_ += workers;
  gpus_ += workers * gpus;
  if (need.share < one_gpu.value) workers_by_share_[need.share] += workers;
  if (need.cards > 1) gpus_by_cards_[need.cards] += workers * gpus;
  if (std::ranges::find(need.kinds, false) != need.kinds.end()) {
    gpus_by_kinds_[need.kinds] += workers * gpus;
  }
  cpus_.add(static_cast<double>(need.cpus.value), gpus, workers);
  memory_.add(static_cast<double>(need.memory.value), gpus, workers);
  ++requests_;
  if (requests_ % relearn_every == 0 || requests_ <= 16 ||
      std::has_single_bit(static_cast<std::uint64_t>(requests_))) {
    learn(fleet);
  }
}

void Mix::learn(const Fleet& fleet) {
  cpus_.learn(gpus_);
  memory_.learn(gpus_);
  if (!workers_by_share_.empty()) learn_waste(fleet);
  learn_prices(fleet);
  std::size_t most_cards = 0;
  for (const auto& shape : fleet.shapes_as_built()) {
    most_cards = std::max(most_cards, shape.room.cards.size());
  }
  odd_cards_.assign(most_cards + 1, 0);
  for (std::size_t empty = 0; empty <= most_cards; ++empty) {
    for (const auto& [cards, gpus] : gpus_by_cards_) {
      odd_cards_[empty] += odd_card_weight * gpus / gpus_ * static_cast<double>(empty % cards);
    }
  }
}

// A remainder's waste is what is left once no more requests come for it. Small ones are worked out
// first, since a request turns a remainder into a smaller one.
void Mix::learn_waste(const Fleet& fleet) {
  std::vector<int> cards_that_fit(one_gpu.value + 1);
  for (int node = 0; node < fleet.size(); ++node) {
    for (const Card& card : fleet[node].open.cards) {
      if (card.free > 0 && card.free < card.size) ++cards_that_fit[card.free];
    }
  }
  for (auto share = one_gpu.value - 1; share > 0; --share) {
    cards_that_fit[share] += cards_that_fit[share + 1];
  }
  std::vector<std::pair<double, double>> outcomes;  // a waste, and the rate of getting it
  for (int remainder = 1; remainder < one_gpu.value; ++remainder) {
    outcomes.clear();
    for (const auto& [share, count] : workers_by_share_) {
      if (share > remainder) break;
      const double rate = count / workers_ / (1 + cards_that_fit[share] / rivals);
      outcomes.emplace_back(waste_[remainder - share], rate);
    }
    std::ranges::sort(outcomes);
    double weighted = impatience * remainder / thousand;
    double rates = impatience;
    for (const auto& [waste, rate] : outcomes) {
      if (waste >= weighted / rates) break;  // placement would send that request elsewhere
      weighted += rate * waste;
      rates += rate;
    }
    waste_[remainder] = static_cast<float>(weighted / rates);
  }
}

void Mix::learn_prices(const Fleet& fleet) {
  std::vector<double> capacity(fleet.devices().size());
  double total = 0;
  for (const auto& shape : fleet.shapes_as_built()) {
    for (const Card& card : shape.room.cards) {
      capacity[card.kind] += shape.nodes * card.size;
      total += shape.nodes * card.size;
    }
  }
  prices_.assign(capacity.size(), 0);
  for (const auto& [kinds, gpus] : gpus_by_kinds_) {
    double usable = 0;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      if (kinds[kind]) usable += capacity[kind];
    }
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      if (kinds[kind]) prices_[kind] += price_weight * (gpus / gpus_) / (usable / total);
    }
  }
}

Mix::Leftover Mix::leftover(const Room& room) const {
  Leftover left{.cpus = static_cast<double>(room.cpus.value),
                .memory = static_cast<double>(room.memory.value)};
  int free = 0;
  for (const Card& card : room.cards) {
    free += std::max<int>(card.free, 0);
    left.wasted += waste(card);
    left.empty_cards += card.free == card.size ? 1 : 0;
  }
  left.free = free / thousand;
  return left;
}

double Mix::cost(const Leftover& leftover) const {
  double cost = leftover.wasted;
  if (leftover.empty_cards < std::ssize(odd_cards_)) cost += odd_cards_[leftover.empty_cards];
  const double usable = leftover.free - leftover.wasted;
  if (usable < 1e-6) return cost;
  const double root = std::sqrt(usable);
  return cost + stranding_weight * (cpus_.stranded(usable, root, leftover.cpus) +
                                    memory_.stranded(usable, root, leftover.memory));
}

}  // namespace tenure::scheduler
