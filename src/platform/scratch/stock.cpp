#include "platform/scratch/stock.hpp"

#include "base/contains.hpp"
#include "base/nearest.hpp"
#include "base/quantity.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/site/entries.hpp"
#include "scratch/allotment.hpp"

namespace tenure::platform {
namespace {

using Slots = std::map<std::pair<std::string, std::string>, ScratchPool::Slot>;

constexpr const char* survey_document = "scratch";

Slots slots_of(const Stock& stock) {
  Slots slots;
  for (const scratch::Disk& disk : stock.survey.disks) {
    slots[{disk.server, disk.path}] = {disk, disk.objection ? DiskState::refused : DiskState::free};
  }
  for (const ScratchRecord& record : stock.built) {
    for (const scratch::Disk& disk : record.layout.disks) {
      slots[{disk.server, disk.path}] = {disk, DiskState::held, record.id};
    }
  }
  return slots;
}

// A disk may have been moved to a group of another size since it was examined.
void fill(ScratchPool& pool, const site::DiskGroup& group, const Slots& known) {
  for (const auto& [server, paths] : group.disks) {
    for (const std::string& path : paths) {
      const auto found = known.find({server, path});
      ScratchPool::Slot& slot = pool.slots.emplace_back(
          found == known.end() ? ScratchPool::Slot{{server, path}} : found->second);
      if (slot.state != DiskState::free && slot.state != DiskState::held) continue;
      if (!pool.granularity) pool.granularity = slot.disk.size;
      if (slot.state == DiskState::free && slot.disk.size != pool.granularity) {
        slot.state = DiskState::unchecked;
      }
    }
  }
}

}  // namespace

void Survey::note(const std::vector<scratch::Disk>& found) {
  for (const scratch::Disk& disk : found) {
    std::erase_if(disks, [&](const scratch::Disk& known) { return known.is(disk); });
    disks.push_back(disk);
  }
}

Result<Survey> load_survey(const Transaction& transaction) {
  const std::optional<std::string> stored = TRY(load_document(transaction, survey_document));
  return stored ? decode_record<Survey>(*stored) : Survey{};
}

Result<> amend_survey(const Transaction& transaction, const std::function<void(Survey&)>& change) {
  Survey survey = TRY(load_survey(transaction));
  const std::string before = to_json_text(survey);
  change(survey);
  std::string after = to_json_text(survey);
  return after == before ? Result<>{}
                         : save_document(transaction, survey_document, std::move(after));
}

Result<site::Scratch> scratch_settings(const Transaction& transaction) {
  const std::optional<Entry> entry = TRY(entry_named(transaction, {"scratch", "scratch"}, ""));
  site::Scratch settings = TRY(decode_record<site::Scratch>(entry ? entry->record : "{}"));
  if (!settings.default_pool && !settings.environments.empty()) {
    settings.default_pool = settings.environments.front().disk_groups.at(0).name;
  }
  return settings;
}

std::vector<scratch::Disk> ScratchPool::disks(std::initializer_list<DiskState> states) const {
  std::vector<scratch::Disk> chosen;
  for (const Slot& slot : slots) {
    if (contains(states, slot.state)) chosen.push_back(slot.disk);
  }
  return chosen;
}

std::int64_t ScratchPool::most_for_one() const {
  return scratch::most_for_one(type, disks({DiskState::free, DiskState::held}));
}

Result<const ScratchPool*> Stock::pool(const std::string& name) const {
  std::vector<std::string_view> names;
  for (const ScratchPool& each : pools) {
    if (each.name == name) return &each;
    names.push_back(each.name);
  }
  return fail(Fault::refused, "{}", unknown_word("pool", name, names));
}

Result<Stock> take_stock(const Transaction& transaction) {
  Stock stock{TRY(scratch_settings(transaction)), TRY(load_survey(transaction)),
              TRY(built_scratch(transaction))};
  const Slots known = slots_of(stock);
  for (const site::ScratchEnvironment& environment : stock.settings.environments) {
    for (const site::DiskGroup& group : environment.disk_groups) {
      stock.pools.push_back({.name = group.name,
                             .environment = environment,
                             .type = environment.type.value_or(site::ScratchType::nfs),
                             .is_started = contains(stock.survey.started, environment.name)});
      fill(stock.pools.back(), group, known);
    }
  }
  return stock;
}

Result<scratch::Wish> granted(const Transaction& transaction, scratch::Wish wish) {
  if (TRY(is_on_cluster(transaction))) {
    return fail(
        Fault::refused,
        "#DW lines do not work on Kubernetes, where Tenure cannot mount on the nodes. Use a "
        "volume of the lane fast-rwo");
  }
  const Stock stock = TRY(take_stock(transaction));
  if (stock.pools.empty() || !stock.survey.enabled) {
    return fail(Fault::refused, "this site offers no scratch storage{}",
                stock.pools.empty() ? "" : ", since its server was started without --scratch");
  }
  if (wish.pool.empty()) wish.pool = stock.settings.default_pool.value_or("");
  const ScratchPool& pool = *TRY(stock.pool(wish.pool));
  if (!pool.granularity) {
    return fail(Fault::refused, "pool {} has no disks that are ready. An admin must start {}",
                pool.name, pool.environment.name);
  }
  const std::int64_t most = pool.most_for_one();
  if (scratch::disks_for(wish.capacity, pool.granularity) <= most) return wish;
  return fail(Fault::refused, "a job can have {} of pool {} at most ({} disks of {}{}), and not {}",
              to_text(pool.granularity * most), pool.name, most, to_text(pool.granularity),
              pool.type == site::ScratchType::nfs ? ", on one server" : "", to_text(wish.capacity));
}

}  // namespace tenure::platform
