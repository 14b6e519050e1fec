#pragma once

#include "platform/requests/request.hpp"
#include "platform/writer.hpp"

namespace tenure::platform {

// The last 90 days, from the group's attempts and the ledger, and its last 10 requests.
Result<GroupHistory> history_of(const Transaction& transaction, const std::string& group,
                                const std::string& pool);

}  // namespace tenure::platform
