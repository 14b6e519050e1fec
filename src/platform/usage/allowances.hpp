#pragma once

// What projects may use in a term.

#include "platform/context.hpp"
#include "scheduler/site.hpp"
#include "site/term.hpp"

namespace tenure::platform {

enum class AllowanceState : std::uint8_t { ample, low, spent };
BOOST_DESCRIBE_ENUM(AllowanceState, ample, low, spent)

struct ProjectAllowance : site::Allowance {
  std::string project;
  double used_gpu_hours = 0;  // in this term, with the projects under it
  double used_cost = 0;
  AllowanceState state = AllowanceState::ample;
  Time renews_at{};
};
BOOST_DESCRIBE_STRUCT(ProjectAllowance, (site::Allowance),
                      (project, used_gpu_hours, used_cost, state, renews_at))

Result<std::vector<ProjectAllowance>> all_allowances(const Transaction& transaction);

// Whether `heed_allowances` has anything to do with these.
Result<bool> is_news(const Transaction& transaction,
                     const std::vector<ProjectAllowance>& allowances);
// Warns the admins of those that run low, and has the scheduler start nothing for those that are
// spent.
Result<> heed_allowances(const Write& write, const std::vector<ProjectAllowance>& allowances);

// Marks the projects that were last found to be spent.
Result<> mark_spent(const Transaction& transaction, scheduler::Site& site);

}  // namespace tenure::platform
