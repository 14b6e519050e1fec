#include "scratch/life.hpp"

#include <algorithm>

namespace tenure::scratch {

using enum Phase;

void Life::aim_at(Goal wanted) {
  goal = is_ending() ? std::max(goal, wanted) : wanted;
  settle();
}

void Life::succeed() {
  switch (phase) {
    case waiting: phase = checking; break;
    case checking: phase = creating; break;
    case creating: phase = staging_in; break;
    case staging_in:
    case unmounting: phase = ready; break;
    case mounting:
      phase = mounted;
      used = true;
      break;
    case staging_out: phase = destroying; break;
    case destroying: phase = erasing; break;
    case erasing: phase = destroyed; break;
    default: break;
  }
  settle();
}

void Life::fail() {
  if (phase == staging_out) phase = kept;
  aim_at(Goal::finish);
}

void Life::retry() {
  if (phase == kept) phase = staging_out;
}

bool Life::has_step() const {
  return phase != waiting && phase != ready && phase != mounted && phase != kept &&
         phase != destroyed;
}

bool Life::is_cleaning_up() const {
  return phase == unmounting || phase == destroying || phase == erasing;
}

// Leaves a phase that the goal has no use for.
void Life::settle() {
  switch (phase) {
    case waiting:
    case checking:
      if (is_ending()) phase = destroyed;
      break;
    case creating:
    case staging_in:
      if (is_ending()) phase = destroying;
      break;
    case ready:
      if (goal == Goal::run) phase = mounting;
      if (is_ending()) phase = used && goal == Goal::finish ? staging_out : destroying;
      break;
    case mounting:
    case mounted:
      if (goal != Goal::run) phase = unmounting;
      break;
    case staging_out:
    case kept:
      if (goal == Goal::discard) phase = destroying;
      break;
    default: break;
  }
}

}  // namespace tenure::scratch
