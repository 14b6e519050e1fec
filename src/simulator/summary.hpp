#pragma once

#include <string>

#include "simulator/figures.hpp"

namespace tenure::simulator {

// The two largest units are enough to read: `2h14m`, `3d5h`.
std::string roughly(std::optional<Duration> time);
std::string percent(std::optional<double> figure);

// The figures for people to read, then the first few workloads that did not finish, and why.
std::string summary_of(const Scenario& scenario, const History& history);

}  // namespace tenure::simulator
