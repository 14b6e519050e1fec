#pragma once

// How the backend's machines become a pool's nodes.

#include <string_view>

#include "backends/backend.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::platform {

// The name of the pool, the group and the project that a new site has.
inline constexpr std::string_view first_name = "default";

// Gives the machines to one pool, and puts it first, so that work goes there unless told otherwise.
// That is `default`, unless it has no budgets and another pool has: then the first such pool. So a
// site file for one pool works whatever it calls that pool. A machine that names a pool goes to
// that one instead, or to none if there is no such pool.
void place_machines(scheduler::Site& site, const backends::Inventory& inventory);

// Tells the scheduler of a cluster's nodes and cards that have come, gone or changed.
Result<> follow_machines(scheduler::Scheduler& scheduler, const backends::Inventory& inventory);

bool is_simulated(const backends::Inventory& inventory);

// A sentence to add to a refusal, if there is no card at all. Else empty.
std::string no_gpu_hint(const backends::Inventory& inventory);

// Adds a sentence to a message, whether or not that ends in a full stop. An empty one adds nothing.
void add_sentence(std::string& message, std::string_view sentence);

}  // namespace tenure::platform
