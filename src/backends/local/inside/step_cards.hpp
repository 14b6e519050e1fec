#pragma once

#include "backends/local/inside/step_options.hpp"

namespace tenure::backends {

inline constexpr int most_tasks = 4096;

// By their places among those of one worker, from 0.
using Cards = std::vector<int>;

// The part of `amount` for the `place`-th of several, where the first take one more if need be.
constexpr int share_of(int amount, int place, int several) {
  return amount / several + (place < amount % several ? 1 : 0);
}

// How many of each worker's cards a step takes, and which of those each of its tasks sees.
class CardSharing {
 public:
  // Takes its options out. The script's own come through the caller's variables, as in Slurm.
  static Result<CardSharing> read(StepOptions& options, const Variables& callers);

  [[nodiscard]] int on_a_worker() const { return on_a_worker_; }

  // If `--ntasks-per-gpu` gives a number of tasks for each of so many workers. Otherwise 0.
  [[nodiscard]] int tasks_on_each(int workers) const;

  // Of the `place`-th of the step's workers, which has `tasks`. Empty if the step names no number,
  // and so shares them all with any other.
  [[nodiscard]] Result<std::optional<int>> needed(int place, int workers, int tasks) const;

  // Of the step's cards on a worker, those for the task that is `local`-th of those there.
  [[nodiscard]] Cards seen_by(int local, int tasks, const Cards& steps) const;

 private:
  Result<> read_amounts(StepOptions& options, const Variables& callers);
  Result<> read_binding(StepOptions& options, const Variables& callers);

  int on_a_worker_ = 0;
  std::optional<int> for_each_worker_;
  std::optional<int> in_all_;
  std::optional<int> for_each_task_;
  std::optional<int> tasks_a_card_;
  bool sets_tasks_ = false;

  // At most one of these is set. With none, a task sees all of the step's cards.
  struct {
    int cards_a_task = 0;
    int tasks_a_card = 0;
    std::vector<Cards> turns;
  } binding_;
};

}  // namespace tenure::backends
