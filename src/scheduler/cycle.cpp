#include "scheduler/cycle.hpp"

#include <algorithm>

#include "base/contains.hpp"
#include "scheduler/budgets/guarantees.hpp"
#include "scheduler/eviction/claims.hpp"
#include "scheduler/eviction/take_back.hpp"
#include "scheduler/explain/reasons.hpp"
#include "scheduler/lifecycle.hpp"
#include "scheduler/rules/lanes.hpp"
#include "scheduler/rules/lines.hpp"
#include "scheduler/rules/starvation.hpp"

namespace tenure::scheduler {
namespace {

// True when it changed something, which may make more possible.
bool take_turn(State& state, PoolState& pool) {
  // 1. Guarantees and loans follow use and demand.
  settle(state, pool);
  // 2. Claimants start as soon as they have room.
  if (start_claimants(state, pool)) return true;
  // 3. The express lane goes first, and its head may hold up the rest.
  if (serve_express_lane(state, pool)) return true;
  // 4. So may work that has waited long. What it no longer reserves is open to claimants too.
  review_starvation(state, pool);
  if (start_claimants(state, pool)) return true;
  // 5. The standard lane: within Min, then borrowing, then Spot.
  if (serve_standard_lane(state, pool)) return true;
  // 6. Paced notices come last, when all of this moment's victims are known.
  return give_due_notices(state, pool);
}

std::vector<int> due(const State& state, Phase phase) {
  std::vector<int> slots;
  for (const auto& [time, slot] : state.deadlines) {
    if (time > state.now) break;
    if (state.works[slot].phase() == phase) slots.push_back(slot);
  }
  return slots;
}

// Quota work waits on: its deadline was only there to have it looked at as starving.
void fail_impatient(State& state) {
  for (const int slot : due(state, Phase::waiting)) {
    Work& work = state.works[slot];
    if (work.tier() == Tier::quota) {
      set_deadline(state, work, std::nullopt);
      continue;
    }
    const auto& auto_queue = work.request->auto_queue;
    std::string why = "On-demand work never queues.";
    if (auto_queue) {
      why = fmt::format("It waited for its max_wait of {}.", to_text(auto_queue->max_wait));
    } else if (work.tier() == Tier::spot) {
      why = "Spot without auto-queue does not wait.";
    }
    why += " " + reason_for(state, judge(state, applicant_of(work)));
    dequeue(state, work);
    conclude(state, work, Phase::failed, std::move(why));
  }
}

// Oldest first, which is the order in which they enter the express lane.
template <class Affected>
std::vector<int> started_work(const State& state, Affected affected) {
  std::vector<int> slots;
  for (int slot = 0; slot < state.works.size(); ++slot) {
    const Work& work = state.works[slot];
    const bool started = work.phase() == Phase::running || work.phase() == Phase::leaving;
    if (started && affected(work)) slots.push_back(slot);
  }
  std::ranges::sort(slots, {}, [&](int slot) { return state.works[slot].progress.arrival; });
  return slots;
}

void keep_windows(State& state) {
  bool turned = false;
  for (int index = 0; index < std::ssize(state.timetables); ++index) {
    Timetable& timetable = state.timetables[index];
    const Plan& plan = state.site().plans[index];
    if (timetable.changes && timetable.changes <= state.now) {
      timetable.open = plan.windows->open_at(state.now);
      timetable.changes = plan.windows->next_change(state.now);
      turned = true;
    }
    if (timetable.open || !plan.reap || timetable.running == 0) continue;
    const auto is_subject = [&](const Work& work) {
      return work.phase() == Phase::running && contains(state.lines[work.line].timetables, index);
    };
    for (const int slot : started_work(state, is_subject)) {
      give_notice(state, state.works[slot], Cause::window);
    }
  }
  if (!turned) return;
  for (PoolState& pool : state.pools) review_claims(state, pool);
}

bool has_lost_a_berth(const Fleet& fleet, const Work& work) {
  return work.berths.empty() || std::ranges::any_of(work.berths, [&](const Berth& berth) {
           const Condition& condition = fleet[berth.node].condition;
           return condition.down ||
                  std::ranges::find_first_of(berth.cards, condition.faulty) != berth.cards.end();
         });
}

// Whether anything would follow from a change of this plan's window.
bool window_matters(const State& state, int plan) {
  if (state.timetables[plan].running > 0 && state.site().plans[plan].reap) return true;
  const auto is_subject = [&](int index) {
    if (index == none) return false;
    const Line& line = state.lines[index];
    return contains(line.timetables, plan) && !std::ranges::all_of(line.options, &Option::too_big);
  };
  return std::ranges::any_of(state.pools, [&](const PoolState& pool) {
    return std::ranges::any_of(pool.claims, is_subject,
                               [&](int slot) { return state.works[slot].line; }) ||
           std::ranges::any_of(pool.backlogs, [&](const Backlog& backlog) {
             return std::ranges::any_of(backlog.listings, is_subject, &Listing::line);
           });
  });
}

}  // namespace

void decide(State& state) {
  keep_time(state);
  for (PoolState& pool : state.pools) reopen_provisional_claims(state, pool);
  // Pools share plans, quotas and queues, so a change in one is a reason to look at all again.
  for (bool changed = true; std::exchange(changed, false);) {
    for (PoolState& pool : state.pools) changed = take_turn(state, pool) || changed;
  }
  for (PoolState& pool : state.pools) end_take_backs(state, pool);
  fail_impatient(state);
}

void keep_time(State& state) {
  for (const int slot : due(state, Phase::running)) {
    give_notice(state, state.works[slot], Cause::time_limit);
  }
  keep_windows(state);
  for (PoolState& pool : state.pools) {
    if (pool.service_changes && pool.service_changes <= state.now) inspect_pool(state, pool);
  }
}

void inspect_pool(State& state, PoolState& pool) {
  pool.service_changes = pool.fleet.inspect(state.now);
  const auto is_closed = [&](const Berth& berth) { return !pool.fleet[berth.node].alive; };
  const auto is_displaced = [&](const Work& work) {
    return state.ask_of(work).pool == pool.index &&
           (has_lost_a_berth(pool.fleet, work) || std::ranges::any_of(work.berths, is_closed));
  };
  for (const int slot : started_work(state, is_displaced)) {
    Work& work = state.works[slot];
    if (has_lost_a_berth(pool.fleet, work)) {
      lose(state, work);
    } else if (work.phase() == Phase::running) {
      give_notice(state, work, Cause::maintenance);
    }
  }
  fit_mins(state, pool);
  for (const auto& [ask, line] : state.line_of) {
    if (ask.pool == pool.index) measure_options(state, state.lines[line]);
  }
  review_claims(state, pool);
}

void lose(State& state, Work& work) {
  if (work.phase() == Phase::running) give_notice(state, work, Cause::node_lost);
  depart(state, work, false, true);
}

std::optional<Time> next_deadline(const State& state) {
  std::optional<Time> next;
  const auto wake_at = [&](std::optional<Time> time) {
    if (time && (!next || time < next)) next = time;
  };
  if (!state.deadlines.empty()) wake_at(state.deadlines.begin()->first);
  for (const PoolState& pool : state.pools) {
    for (const auto& time : {pool.service_changes, pool.next_notice}) wake_at(time);
  }
  for (int plan = 0; plan < std::ssize(state.timetables); ++plan) {
    const std::optional<Time>& changes = state.timetables[plan].changes;
    if (changes && (!next || changes < next) && window_matters(state, plan)) wake_at(changes);
  }
  if (next) next = std::max(*next, state.now + Duration{1});
  return next;
}

}  // namespace tenure::scheduler
