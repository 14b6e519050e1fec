#pragma once

// What owners and admins do with a job's file system.

#include "platform/context.hpp"
#include "platform/scratch/record.hpp"
#include "platform/scratch/view.hpp"

namespace tenure::platform {

struct ScratchFilter : Page {
  std::optional<bool> all;  // destroyed ones too
};
BOOST_DESCRIBE_STRUCT(ScratchFilter, (Page), (all))

// These give only those over which the caller holds the request's permission.
Result<std::vector<JobScratch>> list_scratch(const Read& read, const ScratchFilter& filter);
Result<ScratchRecord> reach_scratch(const Read& read, std::int64_t id);

// Stores a change, and tells those who wait for one.
Result<> change_scratch(const Write& write, ScratchRecord& record);

Result<> retry_stage_out(const Write& write, ScratchRecord& record);
struct Salvage {
  std::string to;  // a folder, as a stage line would name it
};
BOOST_DESCRIBE_STRUCT(Salvage, (), (to))

// Tries again with all that it holds, in place of what the script named.
Result<> salvage_scratch(const Write& write, ScratchRecord& record, const Salvage& salvage);
// Destroys it, with whatever has not been staged out.
Result<> release_scratch(const Write& write, ScratchRecord& record);

}  // namespace tenure::platform
