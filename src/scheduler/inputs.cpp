#include "scheduler/inputs.hpp"

#include "scheduler/cycle.hpp"
#include "scheduler/eviction/claims.hpp"
#include "scheduler/explain/reasons.hpp"
#include "scheduler/explain/refusals.hpp"
#include "scheduler/lifecycle.hpp"
#include "scheduler/rules/lanes.hpp"
#include "scheduler/rules/lines.hpp"

namespace tenure::scheduler {
namespace {

Result<> start_on_demand(State& state, Work& work) {
  PoolState& pool = state.pool_of(work);
  settle(state, pool);
  // What held up the lanes at the last decision may have room by now.
  while (serve_express_lane(state, pool)) continue;
  if (serve(state, pool, applicant_of(work))) return {};
  return fail(Fault::refused, "on-demand work starts now or not at all. {}",
              reason_for(state, judge(state, applicant_of(work))));
}

// Takes work that has not started out of its lane, or out of its claim.
void withdraw(State& state, Work& work) {
  if (work.phase() == Phase::claiming) {
    withdraw_claim(state, work);
  } else {
    dequeue(state, work);
  }
}

}  // namespace

Result<Work*> live(State& state, WorkloadId id) {
  const auto found = state.slots.find(id);
  if (found != state.slots.end()) return &state.works[found->second];
  return fail(Fault::conflict, "workload {} is neither waiting nor running", id.value);
}

Result<std::shared_ptr<const Request>> vet(State& state, Request request) {
  Work probe{.request =
                 std::make_shared<const Request>(TRY(state.catalog->complete(std::move(request))))};
  join_line(state, probe);
  const Result<> possible = check_possible(state, state.lines[probe.line]);
  quit_line(state, probe);
  TRY(possible);
  return probe.request;
}

Result<> submit(State& state, WorkloadId id, Request request, const Progress* earlier) {
  if (state.slots.contains(id)) return fail(Fault::conflict, "workload {} has not ended", id.value);
  if (request.tier == Tier::on_demand) keep_time(state);
  auto completed =
      std::make_shared<const Request>(TRY(state.catalog->complete(std::move(request))));
  Work& work = admit(state, {.id = id, .request = std::move(completed)});
  const Line& line = state.lines[work.line];
  if (auto possible = check_possible(state, line); !possible) {
    forget(state, work);
    return possible;
  }
  work.progress = {.submitted = state.now, .entered = state.now, .arrival = ++state.sequence};
  if (earlier != nullptr) {
    work.progress.attempt = earlier->attempt;
    work.progress.evictions = earlier->evictions;
    // Otherwise anyone could promote waiting work by cancelling and rerunning it.
    const bool has_run = earlier->attempt > 0;
    if (work.tier() == Tier::quota && has_run) work.progress.express = ++state.sequence;
  }
  PoolState& pool = state.pool_of(work);
  pool.mix.observe(line.options.front().need, line.ask.workers, pool.fleet);
  enqueue(state, work);
  if (work.tier() != Tier::on_demand) return {};
  auto started = start_on_demand(state, work);
  if (!started) {
    dequeue(state, work);
    forget(state, work);
  }
  return started;
}

void cancel(State& state, Work& work) {
  if (work.phase() == Phase::running) {
    give_notice(state, work, Cause::cancel);
  } else if (work.phase() == Phase::leaving) {
    work.progress.notice->cause = Cause::cancel;
    state.touch(work);
  } else {
    withdraw(state, work);
    conclude(state, work, Phase::cancelled);
  }
}

Result<> restart(State& state, Work& work, Request request) {
  if (work.is_ending()) {
    return fail(Fault::conflict, "workload {} is ending; rerun it once it has", work.id.value);
  }
  auto next = TRY(vet(state, std::move(request)));
  if (work.phase() == Phase::running || work.phase() == Phase::leaving) {
    work.next = std::move(next);
    state.touch(work);
    if (work.phase() == Phase::running) give_notice(state, work, Cause::restart);
    return {};
  }
  withdraw(state, work);
  change_request(state, work, std::move(next));
  if (work.tier() != Tier::quota) work.progress.express = 0;
  enqueue(state, work);
  return {};
}

Result<> set_lane(State& state, Work& work, bool express) {
  if (work.phase() != Phase::waiting && work.phase() != Phase::claiming) {
    return fail(Fault::conflict, "workload {} is not waiting", work.id.value);
  }
  if (work.tier() != Tier::quota) {
    return fail(Fault::conflict, "workload {} is not quota work, which alone uses the express lane",
                work.id.value);
  }
  if (express == (work.progress.express != 0)) return {};
  const bool waits = work.phase() == Phase::waiting;
  if (waits) dequeue(state, work);
  work.progress.express = express ? ++state.sequence : 0;
  if (waits) enqueue(state, work);
  state.touch(work);
  return {};
}

void amend(State& state, Work& work, Request request) {
  const bool waits = work.phase() == Phase::waiting;
  if (waits) dequeue(state, work);
  change_request(state, work, std::make_shared<const Request>(std::move(request)));
  if (waits) enqueue(state, work);
}

Result<> move_to_default_queue(State& state, Work& work) {
  Request request = *work.request;
  request.queue = default_queue;
  amend(state, work, *TRY(vet(state, std::move(request))));
  return {};
}

Result<> set_condition(State& state, Condition condition) {
  const Catalog::Location at = TRY(state.catalog->node(condition.node));
  PoolState& pool = state.pools[at.pool];
  const auto cards = std::ssize(pool.fleet[at.node].built.cards);
  for (const auto* list : {&condition.faulty, &condition.excluded, &condition.foreign}) {
    for (const int card : *list) {
      if (card >= 0 && card < cards) continue;
      return fail(Fault::invalid, "node {} has no card {}: it has {}, numbered from 0",
                  condition.node, card, cards);
    }
  }
  for (const Maintenance& work : condition.maintenance) {
    if (work.until > work.from) continue;
    return fail(Fault::invalid, "maintenance from {} must end after that, not at {}",
                to_text(work.from), to_text(work.until));
  }
  pool.fleet.set_condition(at.node, std::move(condition));
  inspect_pool(state, pool);
  return {};
}

}  // namespace tenure::scheduler
