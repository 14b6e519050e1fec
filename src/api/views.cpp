#include "api/views.hpp"

#include "api/subjects.hpp"
#include "backends/backend.hpp"
#include "base/text.hpp"
#include "platform/cards/view.hpp"
#include "platform/site/machines.hpp"
#include "platform/workloads/privacy.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::api {
namespace {

constexpr Permission read_views{"views.read"};

struct PoolFilter {
  std::optional<std::string> pool;
};
BOOST_DESCRIBE_STRUCT(PoolFilter, (), (pool))

struct OccupancyQuery : PoolFilter {
  std::optional<bool> nodes;  // false for the totals alone
};
BOOST_DESCRIBE_STRUCT(OccupancyQuery, (PoolFilter), (nodes))

// Which part of each lane to give. Without them, all of it.
struct LanesQuery : PoolFilter {
  std::optional<std::uint32_t> offset;
  std::optional<std::uint32_t> limit;
  std::optional<std::string> search;  // in an entry's id, name, user, group or project
};
BOOST_DESCRIBE_STRUCT(LanesQuery, (PoolFilter), (offset, limit, search))

std::vector<std::string> pools_of(const View& view, const PoolFilter& filter) {
  if (filter.pool) return {*filter.pool};
  std::vector<std::string> names;
  for (const scheduler::Pool& pool : view.scheduler.site().pools) names.push_back(pool.name);
  return names;
}

template <class Entry>
void add_ids(const std::vector<Entry>& entries, std::vector<WorkloadId>& ids) {
  std::ranges::transform(entries, std::back_inserter(ids), &Entry::workload);
}

Result<WorkloadNames> names_of(const View& view, const std::vector<WorkloadId>& ids) {
  WorkloadNames names;
  for (const auto& [id, label] : TRY(platform::labels_for_caller(view, ids))) {
    names[std::to_string(id.value)] = label.name;
  }
  return names;
}

Result<> keep_matches(const View& view, std::vector<scheduler::QueueEntry>& lane,
                      std::string_view search) {
  std::vector<WorkloadId> ids;
  add_ids(lane, ids);
  WorkloadNames names = TRY(names_of(view, ids));
  const std::string wanted = lower_case(trimmed(search));
  std::erase_if(lane, [&](const scheduler::QueueEntry& entry) {
    const std::string id = std::to_string(entry.workload.value);
    const std::string words =
        fmt::format("{}\n{}\n{}\n{}\n{}", id, names[id], entry.user, entry.group, entry.project);
    return !lower_case(words).contains(wanted);
  });
  return {};
}

// Gives how many entries match.
Result<std::size_t> cut(const View& view, std::vector<scheduler::QueueEntry>& lane,
                        const LanesQuery& query) {
  if (query.search) TRY(keep_matches(view, lane, *query.search));
  const std::size_t total = lane.size();
  const std::int64_t skipped = std::min<std::int64_t>(query.offset.value_or(0), std::ssize(lane));
  lane.erase(lane.begin(), lane.begin() + skipped);
  if (query.limit && *query.limit < lane.size()) lane.resize(*query.limit);
  return total;
}

Result<std::vector<PoolOccupancy>> occupancy(const View& view, const OccupancyQuery& filter) {
  std::vector<PoolOccupancy> pools;
  for (const std::string& name : pools_of(view, filter)) {
    PoolOccupancy pool{TRY(view.scheduler.occupancy(name))};
    pool.simulated = platform::is_simulated(*view.backend.inventory());
    if (filter.nodes == false) pool.nodes.clear();
    std::vector<WorkloadId> ids;
    for (const auto& node : pool.nodes) add_ids(node.occupants, ids);
    pool.names = TRY(names_of(view, ids));
    if (!pool.nodes.empty()) pool.cards = TRY(platform::health_of_cards(view, pool.nodes));
    pools.push_back(std::move(pool));
  }
  return pools;
}

Result<std::vector<PoolQueue>> queue(const View& view, const LanesQuery& filter) {
  std::vector<PoolQueue> pools;
  for (const std::string& name : pools_of(view, filter)) {
    PoolQueue pool{TRY(view.scheduler.lanes(name))};
    pool.simulated = platform::is_simulated(*view.backend.inventory());
    pool.express_total = TRY(cut(view, pool.express, filter));
    pool.standard_total = TRY(cut(view, pool.standard, filter));
    std::vector<WorkloadId> ids;
    add_ids(pool.express, ids);
    add_ids(pool.standard, ids);
    pool.names = TRY(names_of(view, ids));
    pools.push_back(std::move(pool));
  }
  return pools;
}

Result<std::vector<scheduler::WindowView>> windows(const View& view) {
  return view.scheduler.windows();
}

}  // namespace

Routes view_routes() {
  return {
      route({"GET", "/api/v1/occupancy", "getOccupancy", read_views,
             "Each pool's cards and nodes, and what runs on them"},
            occupancy),
      route({"GET", "/api/v1/lanes", "getLanes", read_views,
             "What waits in each pool's express and standard lanes"},
            queue),
      route({"GET", "/api/v1/windows", "listWindows", read_views,
             "Each plan's window, and when it next opens or closes"},
            windows),
  };
}

}  // namespace tenure::api
