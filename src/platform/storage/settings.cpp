#include "platform/storage/settings.hpp"

#include <algorithm>

#include "base/nearest.hpp"
#include "platform/site/entries.hpp"
#include "site/storage.hpp"

namespace tenure::platform {
namespace {

constexpr List storage_entry{"storage", "storage"};
constexpr std::chrono::days usual_keep{7};

}  // namespace

Result<site::Storage> storage_settings(const Transaction& transaction) {
  const std::optional<Entry> entry = TRY(entry_named(transaction, storage_entry, ""));
  site::Storage settings = TRY(decode_record<site::Storage>(entry ? entry->record : "{}"));
  for (const std::string_view lane : site::storage_lanes) {
    if (std::ranges::count(settings.lanes, lane, &site::StorageLane::name) == 0) {
      settings.lanes.push_back({{std::string(lane)}});
    }
  }
  settings.keep_work = settings.keep_work.value_or(usual_keep);
  return settings;
}

Result<site::StorageLane> lane_named(const Transaction& transaction, const std::string& lane) {
  for (const site::StorageLane& each : TRY(storage_settings(transaction)).lanes) {
    if (each.name == lane) return each;
  }
  return fail(Fault::invalid, "{}", unknown_word("lane", lane, site::storage_lanes));
}

}  // namespace tenure::platform
