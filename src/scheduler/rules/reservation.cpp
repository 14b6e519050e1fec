#include "scheduler/rules/reservation.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

#include "scheduler/eviction/rights.hpp"

namespace tenure::scheduler {
namespace {

// Works out when nodes will have room for a workload, by the time limits of what runs there.
class Timeline {
 public:
  Timeline(const State& state, const PoolState& pool, const Verdict& verdict)
      : state_(state),
        fleet_(pool.fleet),
        search_(verdict.search),
        rights_(rights_of(state, verdict)) {
    search_.passes_reservation = true;
  }

  struct Choice {
    std::vector<int> nodes;
    Time clear{};
  };

  std::optional<Choice> soonest(std::span<const int> nodes) {
    std::priority_queue<Prospect, std::vector<Prospect>, std::greater<>> prospects;
    for (const int node : nodes) {
      if (search_.may_use(fleet_, node) && search_.workers_in(fleet_[node].whole) > 0) {
        prospects.push(first_look(node));
      }
    }
    Choice choice;
    for (int workers = 0; workers < search_.workers;) {
      if (prospects.empty()) return std::nullopt;
      Prospect next = prospects.top();
      prospects.pop();
      if (next.workers > 0) {
        ++workers;
        choice.clear = next.time;
        if (next.workers == 1) choice.nodes.push_back(next.node);
      }
      if (const auto time = clears_for(next.node, ++next.workers)) {
        next.time = *time;
        prospects.push(next);
      }
    }
    return choice;
  }

 private:
  // When a node will have room for so many workers. With none, a time that it cannot beat.
  struct Prospect {
    Time time{};
    MilliGpu busy;  // its free GPUs, negated
    int node = none;
    int workers = 0;

    friend auto operator<=>(const Prospect&, const Prospect&) = default;
  };

  // What the holder may evict is as good as gone.
  [[nodiscard]] Time leaves(const Resident& resident) const {
    const bool gone =
        resident.departing() ||
        (resident.tenancy.yields && may_evict(state_, rights_, state_.works[resident.work]));
    return gone ? state_.now : resident.tenancy.ends;
  }

  [[nodiscard]] Prospect first_look(int node) const {
    const Fleet::Host& host = fleet_[node];
    Prospect prospect{.time = search_.workers_in(host.future) > 0 ? state_.now : Time::max(),
                      .busy = MilliGpu{} - host.whole.free_gpus(),
                      .node = node};
    for (const Resident& resident : host.residents) {
      const Time time = leaves(resident);
      prospect.time = std::min(prospect.time, time);
      const Footprint& taken = resident.footprint;
      if (time > state_.now) prospect.busy.value += taken.share * std::ssize(taken.cards);
    }
    return prospect;
  }

  std::optional<Time> clears_for(int node, int workers) {
    times_ = {state_.now, Time::max()};
    for (const Resident& resident : fleet_[node].residents) times_.push_back(leaves(resident));
    std::ranges::sort(times_);
    const auto first = std::ranges::partition_point(times_, [&](Time time) {
      const auto has_left = [&](const Resident& resident) { return leaves(resident) <= time; };
      return search_.workers_in(fleet_.future_without(node, has_left)) < workers;
    });
    return first == times_.end() ? std::nullopt : std::optional(*first);
  }

  const State& state_;
  const Fleet& fleet_;
  Search search_;
  Rights rights_;
  std::vector<Time> times_;
};

}  // namespace

bool renew_reservation(State& state, PoolState& pool, const Verdict& holder) {
  Holds& holds = pool.holds;
  Timeline timeline(state, pool, holder);
  std::optional<Timeline::Choice> choice;
  // Nodes that have been draining are kept, unless other work has been let on to them.
  if (!std::exchange(holds.reservation_passed, false))
    choice = timeline.soonest(pool.fleet.reserved());
  if (!choice) {
    std::vector<int> all(pool.fleet.size());
    std::iota(all.begin(), all.end(), 0);
    choice = timeline.soonest(all);
  }
  if (!choice) return false;
  std::ranges::sort(choice->nodes);
  if (!std::ranges::equal(choice->nodes, pool.fleet.reserved())) pool.fleet.reserve(choice->nodes);
  holds.reserved_until = choice->clear;
  holds.reserved_for_borrower = holder.standing != Standing::within_min;
  return true;
}

}  // namespace tenure::scheduler
