#include "scheduler/eviction/clearing.hpp"

#include <cmath>
#include <queue>

#include "scheduler/eviction/subsets.hpp"

namespace tenure::scheduler {
namespace {

class Clearing {
 public:
  explicit Clearing(Trial& trial) : trial_(trial) {}

  bool run() {
    for (const int node : trial_.nodes()) glance_at(node);
    while (!trial_.has_room() && !cheapest_.empty()) {
      const auto [price, node, considered] = cheapest_.top();
      cheapest_.pop();
      if (!considered) {
        consider(node);
        continue;
      }
      const Subset subset = for_one_more(node);
      if (!subset.found()) continue;
      if (!cheapest_.empty() && subset.price > cheapest_.top().price) {
        cheapest_.push({subset.price, node, true});
        continue;
      }
      for (Candidate* victim : subset.members) trial_.take(*victim);
      reconsider_nodes_of(subset);
    }
    return trial_.has_room();
  }

 private:
  // A node, at a price that one more worker there cannot beat. The price is refined each time that
  // the node comes first, so most nodes are never searched.
  struct Priced {
    double price = 0;
    int node = none;
    bool considered = false;

    friend auto operator<=>(const Priced&, const Priced&) = default;
  };

  // In thousandths of a GPU.
  double lacking_on(int node, const Room& room) {
    const Need& need = *trial_.search().need;
    const std::int64_t workers = trial_.workers_on(node) + 1;
    return static_cast<double>(workers * need.cards * need.share - room.free_gpus().value);
  }

  // As if all that it lacks could be had from its newest resident.
  void glance_at(int node) {
    const Fleet::Host& host = trial_.fleet()[node];
    if (!host.least_loss) return;
    Loss loss = *host.least_loss;
    loss.size = std::max(loss.size / trial_.search().workers, lacking_on(node, host.future));
    cheapest_.push({loss.cost(trial_.now()), node});
  }

  void list_candidates(int node) {
    trial_.candidates_on(node, here_);
    std::erase_if(here_, [](const Candidate* each) { return std::isinf(each->price); });
  }

  Subset for_one_more(int node) {
    const int workers = trial_.workers_on(node);
    list_candidates(node);
    const auto fits = [&] { return trial_.workers_on(node) > workers; };
    return SubsetSearch(trial_, fits, [] { return true; }).among(here_);
  }

  // As if its candidates were divisible.
  void consider(int node) {
    if (trial_.workers_on(node) < 0) return;
    list_candidates(node);
    if (here_.empty()) return;
    double lacking = lacking_on(node, trial_.room_on(node));
    double cheapest_one = here_.front()->price;
    rates_.clear();
    for (const Candidate* each : here_) {
      cheapest_one = std::min(cheapest_one, each->price);
      const auto here = std::ranges::count(each->work->berths, node, &Berth::node);
      const auto gpus = static_cast<double>(each->work->progress.charge.value * here);
      if (gpus > 0) rates_.emplace_back(each->price / gpus, gpus);
    }
    std::ranges::sort(rates_);
    double price = 0;
    for (const auto& [rate, gpus] : rates_) {
      price += rate * std::clamp(lacking, 0.0, gpus);
      lacking -= gpus;
    }
    if (lacking <= 0) cheapest_.push({std::max(price, cheapest_one), node, true});
  }

  // A victim with several workers has made room on its other nodes too.
  void reconsider_nodes_of(const Subset& subset) {
    std::set<int> nodes;
    for (const Candidate* victim : subset.members) {
      for (const Berth& berth : victim->work->berths) nodes.insert(berth.node);
    }
    for (const int node : nodes) consider(node);
  }

  Trial& trial_;
  std::priority_queue<Priced, std::vector<Priced>, std::greater<>> cheapest_;
  std::vector<Candidate*> here_;
  std::vector<std::pair<double, double>> rates_;
};

}  // namespace

bool clear_room(Trial& trial) { return trial.has_room() || Clearing(trial).run(); }

}  // namespace tenure::scheduler
