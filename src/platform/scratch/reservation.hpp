#pragma once

#include "platform/scratch/record.hpp"

namespace tenure::platform {

// The waiting file systems that can have disks now, each with them and in its next phase, and those
// whose pool has gone, as failed. It stores nothing.
//
// Within a pool none overtakes an older one, unless that needs more disks than the pool has left.
Result<std::vector<ScratchRecord>> reservations_due(const Transaction& transaction);

}  // namespace tenure::platform
