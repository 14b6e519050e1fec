#pragma once

// Writes down who holds what, and on which terms, as it changes.

#include "platform/records.hpp"
#include "scheduler/records.hpp"
#include "scheduler/site.hpp"

namespace tenure::platform {

struct VolumeRecord;

// Borrowed is all quota work that its group's Min does not guarantee.
enum class UsageTier : std::uint8_t { guaranteed, borrowed, spot, on_demand, storage };
BOOST_DESCRIBE_ENUM(UsageTier, guaranteed, borrowed, spot, on_demand, storage)

inline constexpr double price_units = 1e6;

// For each change of a workload's record, once its attempts have been stored.
Result<> meter_work(const Transaction& transaction, const scheduler::Site& site,
                    const scheduler::Workload& workload);

// `used` is nothing for one that is being deleted.
Result<> meter_volume(const Transaction& transaction, const VolumeRecord& volume, Bytes used);

// Works out, once, what ran before usage was kept.
Result<> meter_the_past(const Transaction& transaction, const scheduler::Site& site);

}  // namespace tenure::platform
