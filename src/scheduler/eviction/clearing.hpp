#pragma once

// Makes room among many candidates, one worker at a time.

#include "scheduler/eviction/trial.hpp"

namespace tenure::scheduler {

// Takes victims until the trial has room, each time on the node where one more worker is cheapest.
// It leaves alone candidates whose price is infinite. False when it runs out of nodes.
bool clear_room(Trial& trial);

}  // namespace tenure::scheduler
