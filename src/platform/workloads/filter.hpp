#pragma once

#include "platform/workloads/table.hpp"

namespace tenure::platform {

// A page of `select`, which ends in `FROM workloads`. It has only those over which the caller holds
// the request's permission.
Result<store::Rows> rows_that_match(const Read& read, std::string_view select,
                                    const WorkloadFilter& filter);

}  // namespace tenure::platform
