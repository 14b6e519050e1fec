#pragma once

// Sorts live workloads into lines, and keeps those that wait in their lanes.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Puts `work` in the line for its request, whose names must exist. It does not wait there yet.
void join_line(State& state, Work& work);
// Requires that it does not wait.
void quit_line(State& state, Work& work);

// Lets it wait, in the express lane if its progress says so.
void enqueue(State& state, Work& work);
// Also ends whatever it holds up.
void dequeue(State& state, Work& work);

void set_deadline(State& state, Work& work, std::optional<Time> deadline);

}  // namespace tenure::scheduler
