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
    for (const int node : trial_.nodes()) consider(node);
    while (!trial_.has_room() && !cheapest_.empty()) {
      const int node = cheapest_.top().second;
      cheapest_.pop();
      const Subset subset = for_one_more(node);
      if (!subset.found()) continue;
      if (!cheapest_.empty() && subset.price > cheapest_.top().first) {
        cheapest_.emplace(subset.price, node);
        continue;
      }
      for (Candidate* victim : subset.members) trial_.take(*victim);
      reconsider_nodes_of(subset);
    }
    return trial_.has_room();
  }

 private:
  using Priced = std::pair<double, int>;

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

  // Queues a node at a price that it cannot beat: that of the GPUs it lacks, were victims
  // divisible. Most nodes are then never searched.
  void consider(int node) {
    const int workers = trial_.workers_on(node);
    list_candidates(node);
    if (workers < 0 || here_.empty()) return;
    const Need& need = *trial_.search().need;
    const MilliGpu free = trial_.taken().empty() ? trial_.fleet()[node].future.free_gpus()
                                                 : trial_.room_on(node).free_gpus();
    auto lacking =
        static_cast<double>(std::int64_t{workers + 1} * need.cards * need.share - free.value);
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
    if (lacking <= 0) cheapest_.emplace(std::max(price, cheapest_one), node);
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
