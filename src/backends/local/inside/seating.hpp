#pragma once

#include "backends/local/inside/step.hpp"
#include "backends/local/system.hpp"

namespace tenure::backends {

// One step's view of the seats that the steps beside it have. They are locks on the bytes of a
// file, so a step's own are given up however its `srun` ends.
class Seating {
 public:
  static Result<Seating> open(const fs::path& file);

  using Plan = std::function<Result<Step>(const IsTaken&)>;

  // Takes the seats of the step that `plan` gives. That has no tasks if it must wait.
  [[nodiscard]] Result<Step> try_to_seat(const Plan& plan) const;

 private:
  explicit Seating(Fd file) : file_(std::move(file)) {}

  Fd file_;
};

}  // namespace tenure::backends
