#pragma once

#include <string>

#include "simulator/figures.hpp"

namespace tenure::simulator {

// The figures for people to read, then the first few workloads that did not finish, and why.
std::string summary_of(const Scenario& scenario, const History& history);

}  // namespace tenure::simulator
