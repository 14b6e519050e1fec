#pragma once

#include <functional>

#include "backends/local/inside/step_cards.hpp"
#include "base/time.hpp"

namespace tenure::backends {

struct Task {
  int rank = 0;  // of its worker
  Variables variables;
  std::optional<Cards> cards;  // unless it sees all of its worker's
};

// What steps that run side by side keep out of each other's way on: a worker, or one of its cards.
struct Seat {
  int rank = 0;
  std::optional<int> card;
  auto operator<=>(const Seat&) const = default;
};

// What one call of `srun` runs.
struct Step {
  std::vector<std::string> command;
  std::vector<Task> tasks;  // none while other steps have the cards that it needs
  std::vector<Seat> seats;
  std::optional<Duration> longest_wait;
  std::string folder;  // empty for the caller's
  bool label = false;
  bool kill_on_bad_exit = false;
  std::vector<std::string> ignored;  // options that have no effect here
};

using IsTaken = std::function<bool(Seat)>;

// Reads the arguments of `srun`, in a job whose workers have these host names.
Result<Step> plan_step(std::span<const std::string> arguments,
                       const std::vector<std::string>& workers, const Variables& callers,
                       const IsTaken& is_taken);

}  // namespace tenure::backends
