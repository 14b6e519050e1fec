#include "base/quantity.hpp"
#include "site/compile.hpp"

namespace tenure::site {
namespace {

Result<> add_devices(std::vector<scheduler::Device>& devices, int count,
                     const scheduler::Device& device, const At& at) {
  TRY((at / "model").label(device.model));
  if (!device.memory) return (at / "gpu_memory").fail("it cannot be 0; leave it out for no limit");
  if (devices.size() + count > most_devices) {
    return at.fail("the node has {} cards and MIG instances, over the limit of {}",
                   devices.size() + count, most_devices);
  }
  devices.insert(devices.end(), count, device);
  return {};
}

Result<std::vector<scheduler::Device>> devices_of(const Node& node, const At& at) {
  std::vector<scheduler::Device> devices;
  TRY((at / "gpus").within(node.gpus.value_or(0), 0, most_devices));
  TRY(add_devices(devices, node.gpus.value_or(0),
                  {node.model.value_or(""), node.gpu_memory.value_or(Bytes::unlimited())}, at));
  for (std::size_t i = 0; i < node.mig.size(); ++i) {
    const MigInstances& mig = node.mig[i];
    const At here = (at / "mig")[i];
    TRY((here / "count").within(mig.count.value_or(1), 1, most_devices));
    if (!mig.size || mig.size >= one_gpu) {
      return (here / "size")
          .fail("{} is not a part of a card, from 0.001 to 0.999", to_text(mig.size));
    }
    TRY(add_devices(devices, mig.count.value_or(1),
                    {mig.model, mig.gpu_memory.value_or(Bytes::unlimited()), mig.size}, here));
  }
  return devices;
}

Result<> add_nodes(std::vector<scheduler::Node>& nodes, const Node& node, const At& at) {
  TRY((at / "name").locate(check_name(node.name)));
  const int count = node.count.value_or(1);
  TRY((at / "count").within(count, 1, most_nodes));
  TRY(at.at_most(nodes.size() + count, most_nodes));
  scheduler::Node made{.name = node.name, .devices = TRY(devices_of(node, at))};
  made.cpus = node.cpus.value_or(made.cpus);
  made.memory = node.memory.value_or(made.memory);
  for (int copy = 1; copy <= count; ++copy) {
    nodes.push_back(made);
    if (node.count) nodes.back().name += std::to_string(copy);
  }
  return {};
}

Result<scheduler::Ranking> compile_ranking(const Ranking& ranking, const At& at) {
  scheduler::Ranking weights;
  const auto take = [&](int& weight, std::optional<int> given, std::string_view key) {
    weight = given.value_or(weight);
    return (at / key).within(weight, 0, 100);
  };
  TRY(take(weights.urgency, ranking.urgency, "urgency"));
  TRY(take(weights.repayment, ranking.repayment, "repayment"));
  TRY(take(weights.backlog, ranking.backlog, "backlog"));
  return weights;
}

Result<scheduler::Prices> compile_prices(const Prices& prices, const At& at) {
  const scheduler::Prices made{prices.spot.value_or(0), prices.on_demand.value_or(0)};
  TRY((at / "spot").modest(made.spot));
  TRY((at / "on_demand").modest(made.on_demand));
  return made;
}

}  // namespace

Result<scheduler::Pool> compile_pool(const Pool& pool, const Names& groups, const At& at) {
  scheduler::Pool made{.name = pool.name, .zone = pool.zone.value_or(""), .groups = pool.groups};
  TRY((at / "zone").label(made.zone));
  TRY((at / "groups").all_known("group", pool.groups, groups));
  made.lending = TRY(compile_lending(pool, made.lending, at));
  made.grace = pool.grace.value_or(made.grace);
  made.longest_grace = pool.longest_grace.value_or(made.longest_grace);
  made.gpu_sharing = pool.gpu_sharing.value_or(made.gpu_sharing);
  made.reserve_after = pool.reserve_after.value_or(made.reserve_after);
  made.short_job = pool.short_job.value_or(made.short_job);
  made.ranking = TRY(compile_ranking(pool.ranking.value_or(Ranking{}), at / "ranking"));
  made.prices = TRY(compile_prices(pool.prices.value_or(Prices{}), at / "prices"));
  for (const Node& node : pool.nodes) TRY(add_nodes(made.nodes, node, (at / "nodes")[node.name]));
  return made;
}

}  // namespace tenure::site
