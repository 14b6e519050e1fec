#include "scheduler/rules/order.hpp"

#include <algorithm>
#include <numeric>

namespace tenure::scheduler {
namespace {

// It asks, for each worker, for all the GPUs of a node that is free.
bool is_best_match(const Fleet& fleet, const Need& need) {
  return need.cards > 0 && std::ranges::any_of(fleet.shapes(), [&](const Fleet::Shape& shape) {
           return shape.with_all_gpus_free > 0 && std::ssize(shape.room.cards) == need.cards &&
                  shape.room.cards.front().size == need.share &&
                  need.workers_in(shape.room, true, 1) > 0;
         });
}

double score_of(const Ranking& weights, const PoolState& pool, int group, int longest_backlog) {
  const auto& waiting = pool.backlogs[group].by_urgency;
  constexpr int critical = std::to_underlying(Urgency::critical);
  int most_urgent = critical;
  while (most_urgent > 0 && waiting[most_urgent] == 0) --most_urgent;

  const std::vector<bool>& repaid = pool.tabs[group].repaid;
  const auto in_time = static_cast<double>(std::ranges::count(repaid, true));
  const double repayment = repaid.empty() ? 1 : in_time / static_cast<double>(repaid.size());
  return weights.urgency * (most_urgent / double{critical}) + weights.repayment * repayment +
         weights.backlog * (backlog_of(pool, group) / std::max<double>(longest_backlog, 1));
}

}  // namespace

Precedence precedence_of(const State& state, const Bid& bid, std::int64_t arrival,
                         bool min_contested) {
  return {.lowness = -state.site().queues[bid.ask.queue].priority,
          .leaves_min_to_long_work = min_contested && bid.ask.is_short,
          .poor_match = !is_best_match(state.pools[bid.ask.pool].fleet, bid.need),
          .held_by_user = bid.holdings == none ? MilliGpu{} : state.meters[bid.holdings].use.gpus,
          .arrival = arrival,
          .option = bid.option};
}

int backlog_of(const PoolState& pool, int group) {
  const auto& waiting = pool.backlogs[group].by_urgency;
  return std::accumulate(waiting.begin(), waiting.end(), 0);
}

Precedence between_groups(const State& state, const PoolState& pool, int group, Standing standing,
                          const Precedence& within, int longest_backlog) {
  const bool ranked = standing == Standing::borrowing;
  return {
      .lowness = within.lowness,
      .rank = ranked ? -score_of(state.settings(pool).ranking, pool, group, longest_backlog) : 0,
      .poor_match = within.poor_match,
      .arrival = within.arrival};
}

}  // namespace tenure::scheduler
