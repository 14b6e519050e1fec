#pragma once

// Workloads, and the scheduler's answers about them, in words.

#include "api/workloads.hpp"
#include "platform/workloads/summary.hpp"

namespace tenure::cli {

std::string workload_table(const std::vector<platform::WorkloadSummary>& workloads);
std::string workload_details(const platform::Workload& workload);
std::string attempt_table(const std::vector<platform::Attempt>& attempts);

// One line: `Workload 7 is waiting.`
std::string workload_state(const platform::Workload& workload);

// The reason, and what would let it start.
// `14:20 to 15:05`, or what is known short of that.
std::string start_text(const forecast::Start& start);
std::string explanation(const api::Why& why);

// One line with the verdict and its evidence, if there is one.
std::string length_note(const std::optional<platform::Judgement>& length);

// A warning if work may be evicted, with how to avoid it. `unprotected` work may take loans.
std::string eviction_note(const api::Why& why, bool unprotected);

}  // namespace tenure::cli
