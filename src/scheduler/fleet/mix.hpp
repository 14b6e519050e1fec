#pragma once

// Learns which requests a pool sees, and from them how much of a node's free room will go unused.

#include <cstdint>
#include <map>
#include <vector>

#include "scheduler/fleet/fleet.hpp"

namespace tenure::scheduler {

class Mix {
 public:
  // A node's free room, as far as waste depends on it. Sums are in GPUs.
  struct Leftover {
    double free = 0;
    double wasted = 0;  // of `free`, in the remainders of part-used cards
    int empty_cards = 0;
    double cpus = 0;
    double memory = 0;
  };

  void observe(const Need& need, int workers, const Fleet& fleet);

  // The part of a card's free share that is not expected to find a use.
  [[nodiscard]] double waste(const Card& card) const {
    return card.free <= 0 || card.free == card.size ? 0 : waste_[card.free];
  }
  [[nodiscard]] Leftover leftover(const Room& room) const;
  // The GPUs of a node that are expected to stay idle: in remainders, for want of CPU or memory,
  // or in numbers that suit no large worker.
  [[nodiscard]] double cost(const Leftover& leftover) const;
  // What one GPU of this kind is worth to the requests that can use no other.
  [[nodiscard]] double price(int kind) const {
    return kind < std::ssize(prices_) ? prices_[kind] : 0;
  }

 private:
  // How much CPU, or memory, is asked for with each GPU.
  struct Appetite {
    double sum = 0;
    double sum_of_squares = 0;
    double gpus_per_unit = 0;
    double spread = 0;

    void add(double amount, double gpus, int workers);
    void learn(double gpus);
    [[nodiscard]] double stranded(double usable_gpus, double root, double free) const;
  };

  void learn(const Fleet& fleet);
  void learn_waste(const Fleet& fleet);
  void learn_prices(const Fleet& fleet);

  std::int64_t requests_ = 0;
  double workers_ = 0;
  double gpus_ = 0;
  std::map<int, double> workers_by_share_;
  std::map<int, double> gpus_by_cards_;
  std::map<std::vector<bool>, double> gpus_by_kinds_;
  Appetite cpus_;
  Appetite memory_;

  std::vector<float> waste_ = std::vector<float>(one_gpu.value);
  std::vector<double> odd_cards_;  // the cost of each number of empty cards
  std::vector<double> prices_;
};

}  // namespace tenure::scheduler
