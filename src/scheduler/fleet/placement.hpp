#pragma once

// Chooses nodes and cards so as to leave the most room that the pool's requests can use.

#include <optional>
#include <span>
#include <vector>

#include "scheduler/fleet/mix.hpp"
#include "scheduler/fleet/search.hpp"

namespace tenure::scheduler {

struct Vacancy {
  int node = none;
  const Room* room = nullptr;
};

// The nodes on which a worker could start now. Of empty nodes that are alike, it lists no more than
// there are workers.
std::vector<Vacancy> open_vacancies(const Fleet& fleet, const Search& search);

// A berth for each worker, in order of node. Empty when they do not all fit.
std::optional<std::vector<Berth>> place(const Mix& mix, const Search& search,
                                        std::span<const Vacancy> vacancies);

}  // namespace tenure::scheduler
