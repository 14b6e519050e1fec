#include "scheduler/explain/occupancy.hpp"

#include <ranges>

namespace tenure::scheduler {
namespace {

Occupant occupant_of(const Work& work, const Resident& resident) {
  const Request& request = *work.request;
  const CardList& cards = resident.footprint.cards;
  return {.workload = work.id,
          .kind = request.kind,
          .tier = request.tier,
          .phase = work.phase(),
          .user = request.user,
          .group = request.group,
          .gpus = work.progress.charge,
          .cards = {cards.begin(), cards.end()},
          .gpu_memory = request.gpu_memory,
          .guaranteed = work.progress.guaranteed,
          .on_loan = !work.lenders.empty()};
}

MilliGpu largest_worker_in(const Room& room) {
  MilliGpu whole;
  MilliGpu fraction;
  for (const Card& card : room.cards) {
    if (card.free == one_gpu.value) whole += one_gpu;
    fraction = std::max(fraction, MilliGpu{card.free});
  }
  return std::max(whole, fraction);
}

NodeView view_of(const State& state, const Fleet& fleet, const Fleet::Host& host,
                 std::map<std::string, Stock>& models) {
  NodeView view{
      .name = host.condition.node, .reserved = host.reserved, .condition = host.condition};
  if (!host.built.cpus.is_unlimited()) view.free_cpus = std::max(host.open.cpus, {});
  if (!host.built.memory.is_unlimited()) view.free_memory = std::max(host.open.memory, {});
  Room unused = host.built;
  for (const Resident& resident : host.residents) {
    view.occupants.push_back(occupant_of(state.works[resident.work], resident));
    if (resident.tenancy.stay != Stay::held) resident.footprint.occupy(unused);
  }
  for (std::size_t i = 0; i < unused.cards.size(); ++i) {
    const Card& card = unused.cards[i];
    const MilliGpu used{card.size - card.free};
    const MilliGpu free{host.in_service ? std::max<int>(host.open.cards[i].free, 0) : 0};
    const std::string& model = view.cards.emplace_back(fleet.devices()[card.kind].model);
    Stock& stock = models[model];
    stock = {model, stock.total + MilliGpu{card.size}, stock.used + used, stock.free + free};
    view.used += used;
    view.free += free;
  }
  return view;
}

}  // namespace

Occupancy occupancy_of(const State& state, const PoolState& pool) {
  const Pool& settings = state.settings(pool);
  Occupancy occupancy{.pool = settings.name,
                      .zone = settings.zone,
                      .spot_price = settings.prices.spot,
                      .on_demand_price = settings.prices.on_demand};
  std::map<std::string, Stock> models;
  std::map<int, SizeClass, std::greater<>> sizes;
  MilliGpu free_or_spot;
  for (int node = 0; node < pool.fleet.size(); ++node) {
    const Fleet::Host& host = pool.fleet[node];
    const NodeView& view = occupancy.nodes.emplace_back(view_of(state, pool.fleet, host, models));
    const auto cards = static_cast<int>(view.cards.size());
    SizeClass& size = sizes[cards];
    size = {cards, size.nodes + 1, size.used + view.used, size.free + view.free};
    if (!host.in_service || host.reserved) continue;
    occupancy.largest_worker = std::max(occupancy.largest_worker, largest_worker_in(host.open));
    const auto is_spot = [&](const Resident& it) {
      return state.works[it.work].tier() == Tier::spot;
    };
    free_or_spot += pool.fleet.future_without(node, is_spot).free_gpus();
  }
  occupancy.on_demand_stock = std::min(free_or_spot, pool.books.commons_free().gpus);
  std::ranges::copy(std::views::values(models), std::back_inserter(occupancy.models));
  std::ranges::copy(std::views::values(sizes), std::back_inserter(occupancy.sizes));
  return occupancy;
}

}  // namespace tenure::scheduler
