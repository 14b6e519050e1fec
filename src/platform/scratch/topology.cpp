#include "platform/scratch/topology.hpp"

namespace tenure::platform {
namespace {

TopologyGroup group_of(const ScratchPool& pool) {
  TopologyGroup group{pool.name};
  if (pool.granularity) group.granularity = pool.granularity;
  for (const auto& [disk, state, holder] : pool.slots) {
    group.disks.push_back({{disk.server, disk.path},
                           state,
                           disk.objection,
                           holder == 0 ? std::nullopt : std::optional(holder)});
  }
  return group;
}

}  // namespace

Result<Topology> topology(const Transaction& transaction) {
  const Stock stock = TRY(take_stock(transaction));
  Topology whole{stock.survey.enabled, stock.settings.default_pool};
  for (const ScratchPool& pool : stock.pools) {
    const site::ScratchEnvironment& environment = pool.environment;
    if (whole.environments.empty() || whole.environments.back().name != environment.name) {
      whole.environments.push_back(
          {environment.name, pool.type, pool.is_started, {.servers = environment.servers}});
    }
    whole.environments.back().disk_groups.push_back(group_of(pool));
  }
  for (const ScratchRecord& record : stock.built) whole.holders.push_back(summary_of(record));
  return whole;
}

}  // namespace tenure::platform
