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

Ranks::Ranks(const State& state, const PoolState& pool, Standing standing) : pool_(pool) {
  if (standing != Standing::borrowing) return;
  weights_ = &state.settings(pool).ranking;
  for (const int group : pool.waiting_groups) {
    longest_backlog_ = std::max(longest_backlog_, backlog_of(group));
  }
}

Precedence Ranks::between_groups(int group, const Precedence& within) const {
  return {.lowness = within.lowness,
          .rank = weights_ == nullptr ? 0 : -score_of(group),
          .poor_match = within.poor_match,
          .arrival = within.arrival};
}

int Ranks::backlog_of(int group) const {
  const auto& waiting = pool_.backlogs[group].by_urgency;
  return std::accumulate(waiting.begin(), waiting.end(), 0);
}

double Ranks::score_of(int group) const {
  const auto& waiting = pool_.backlogs[group].by_urgency;
  constexpr int critical = std::to_underlying(Urgency::critical);
  int most_urgent = critical;
  while (most_urgent > 0 && waiting[most_urgent] == 0) --most_urgent;

  const std::vector<bool>& repaid = pool_.tabs[group].repaid;
  const double repayment = repaid.empty() ? 1
                                          : static_cast<double>(std::ranges::count(repaid, true)) /
                                                static_cast<double>(repaid.size());
  return weights_->urgency * (most_urgent / double{critical}) + weights_->repayment * repayment +
         weights_->backlog * (backlog_of(group) / static_cast<double>(longest_backlog_));
}

}  // namespace tenure::scheduler
