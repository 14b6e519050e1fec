#include "scheduler/lifecycle.hpp"

#include "scheduler/budgets/backing.hpp"
#include "scheduler/rules/lines.hpp"
#include "scheduler/tenancy.hpp"

namespace tenure::scheduler {
namespace {

using Verb = Decision::Verb;

Decision& report(State& state, const Work& work, Verb verb) {
  return state.changes.decisions.emplace_back(verb, work.id, work.progress.attempt);
}

// Adds work to, or takes it from, each tally that counts work in its phase.
void tally(State& state, const Work& work, int sign) {
  const Line& line = state.lines[work.line];
  for (const int meter : line.meters) state.meters[meter].use += work.charge * sign;
  if (line.holdings != none) state.meters[line.holdings].use += work.charge * sign;
  PoolState& pool = state.pools[line.ask.pool];
  if (work.phase() == Phase::leaving) {
    if (work.tier() != Tier::quota) return;
    std::set<int>& leaving = pool.tabs[work.account].leaving;
    if (sign > 0) leaving.insert(work.slot);
    if (sign < 0) leaving.erase(work.slot);
    return;
  }
  QueueUse& queue = state.queues[line.ask.queue];
  if (work.tier() != Tier::spot) queue.gpus += work.charge.gpus * sign;
  if (work.phase() == Phase::claiming) return;
  (work.tier() == Tier::spot ? pool.spot_running : queue.running) += sign;
  for (const int plan : line.timetables) state.timetables[plan].running += sign;
  if (work.doomed() && work.account != none) {
    pool.tabs[work.account].doomed += pool.books[work.account].counted(work.charge) * sign;
  }
}

void move_in(State& state, Work& work) {
  const Request& request = *work.request;
  const auto cards = work.berths.empty() ? 0 : std::ssize(work.berths.front().cards);
  const Footprint each{
      .cpus = request.cpus,
      .memory = request.memory,
      .share = cards == 0 ? 0 : static_cast<int>(work.progress.charge.value / cards),
      .group = state.ask_of(work).group};
  state.pool_of(work).fleet.add(work.slot, work.berths, each, tenancy_of(state, work));
  tally(state, work, 1);
  if (work.phase() == Phase::running && request.time_limit) {
    set_deadline(state, work, work.progress.started + *request.time_limit);
  }
}

void move_out(State& state, Work& work) {
  tally(state, work, -1);
  state.pool_of(work).fleet.remove(work.slot, work.berths);
  set_deadline(state, work, std::nullopt);
}

void seat(State& state, Work& work, Phase phase, std::vector<Berth> berths) {
  PoolState& pool = state.pool_of(work);
  Progress& progress = work.progress;
  progress.phase = phase;
  progress.started = state.now;
  progress.placement.clear();
  for (const Berth& berth : berths) {
    const Fleet::Host& host = pool.fleet[berth.node];
    progress.placement.push_back({host.condition.node, {berth.cards.begin(), berth.cards.end()}});
    if (host.reserved && work.tier() != Tier::spot) pool.holds.reservation_passed = true;
  }
  work.berths = std::move(berths);
  state.touch(work);
  if (phase != Phase::running) return;
  ++progress.attempt;
  progress.express = 0;
  progress.provisional = false;
  report(state, work, Verb::started).placement = progress.placement;
}

void take_lease(State& state, Work& work, Phase phase, Lease lease) {
  dequeue(state, work);
  Progress& progress = work.progress;
  work.charge = lease.charge;
  work.account = lease.account;
  progress.charge = {lease.charge.gpus.value / work.request->workers};
  progress.start_order = ++state.sequence;
  seat(state, work, phase, std::move(lease.berths));
  if (work.account != none) {
    progress.on_workspace_min = state.pool_of(work).tabs[work.account].for_workspaces;
    book(state, work, lease.guaranteed);
  }
  move_in(state, work);
}

bool takes_back(Cause cause) {
  return cause == Cause::reclaim || cause == Cause::recall || cause == Cause::priority;
}

// Whether a notice is held against the site, not against the workload or its owner.
bool is_eviction(Cause cause) {
  return cause != Cause::time_limit && cause != Cause::restart && cause != Cause::cancel;
}

// Why evicted work may not wait again, if it may not.
std::optional<std::string> no_way_back(const Work& work) {
  const auto& auto_queue = work.request->auto_queue;
  if (work.tier() == Tier::quota) return std::nullopt;
  if (work.tier() == Tier::on_demand) return "It was evicted, and on-demand work never queues.";
  if (!auto_queue) return "It was evicted, and Spot without auto-queue does not wait again.";
  if (work.progress.requeues < auto_queue->max_requeues) return std::nullopt;
  return fmt::format("It was evicted, and has used its max_requeues of {}.",
                     auto_queue->max_requeues);
}

}  // namespace

Work& admit(State& state, Work work) {
  const int slot = state.works.add(std::move(work));
  Work& admitted = state.works[slot];
  admitted.slot = slot;
  state.slots.emplace(admitted.id, slot);
  join_line(state, admitted);
  return admitted;
}

void change_request(State& state, Work& work, std::shared_ptr<const Request> request) {
  const bool resides = !work.berths.empty();
  if (resides) tally(state, work, -1);
  quit_line(state, work);
  work.request = std::move(request);
  join_line(state, work);
  if (resides) tally(state, work, 1);
  restate(state, work);
}

void start(State& state, Work& work, Lease lease) {
  take_lease(state, work, Phase::running, std::move(lease));
}

void hold(State& state, Work& work, Lease lease) {
  take_lease(state, work, Phase::claiming, std::move(lease));
}

void start_claimed(State& state, Work& work, std::vector<Berth> berths) {
  move_out(state, work);
  seat(state, work, Phase::running, std::move(berths));
  move_in(state, work);
}

void reinstate(State& state, Work& work) {
  if (work.account != none && work.phase() != Phase::leaving) book_as_recorded(state, work);
  move_in(state, work);
}

void set_claimant(State& state, Work& work, int claimant) {
  tally(state, work, -1);
  if (work.claimant != none) std::erase(state.works[work.claimant].victims, work.slot);
  work.claimant = claimant;
  work.progress.victim_of.reset();
  if (claimant != none) {
    state.works[claimant].victims.push_back(work.slot);
    work.progress.victim_of = state.works[claimant].id;
  }
  tally(state, work, 1);
  restate(state, work);
}

void give_notice(State& state, Work& work, Cause cause) {
  Progress& progress = work.progress;
  const Duration usual = state.settings(state.pool_of(work)).grace;
  const Duration grace =
      cause == Cause::node_lost ? Duration{} : work.request->grace.value_or(usual);
  progress.notice = {.cause = cause, .given = state.now, .deadline = state.now + grace};
  if (cause == Cause::reclaim || cause == Cause::priority || cause == Cause::spot) {
    progress.notice->claimant = progress.victim_of;
  }
  if (is_eviction(cause)) ++progress.evictions;
  tally(state, work, -1);
  if (work.account != none) {
    unbook(state, work, takes_back(cause) ? LoanEnd::recalled : LoanEnd::finished);
  }
  progress.phase = Phase::leaving;
  tally(state, work, 1);
  set_deadline(state, work, std::nullopt);
  restate(state, work);
  report(state, work, Verb::evicting).notice = progress.notice;
}

void vacate(State& state, Work& work, bool killed) {
  Progress& progress = work.progress;
  move_out(state, work);
  if (work.claimant != none) std::erase(state.works[work.claimant].victims, work.slot);
  if (work.account != none && work.phase() != Phase::leaving) {
    unbook(state, work, LoanEnd::finished);
    state.pool_of(work).tabs[work.account].work_ended = true;
  }
  if (work.phase() != Phase::claiming) judge_repayment(state, work, killed);
  work.berths.clear();
  work.account = none;
  work.claimant = none;
  progress.placement.clear();
  progress.loans.clear();
  progress.victim_of.reset();
  progress.on_workspace_min = false;
  progress.provisional = false;
  state.touch(work);
}

void depart(State& state, Work& work, bool killed, bool with_its_node) {
  Progress& progress = work.progress;
  const Cause cause = progress.notice->cause;
  vacate(state, work, killed);
  if (cause == Cause::cancel) return conclude(state, work, Phase::cancelled);
  if (cause == Cause::time_limit) {
    return conclude(
        state, work, Phase::failed,
        fmt::format("It reached its time limit of {}.", to_text(*work.request->time_limit)));
  }
  report(state, work, Verb::evicted).notice = progress.notice;
  const bool recovers = with_its_node || cause == Cause::maintenance || work.next;
  if (work.next) {
    change_request(state, work, std::exchange(work.next, nullptr));
  } else if (auto why = no_way_back(work)) {
    return conclude(state, work, Phase::failed, *std::move(why));
  } else {
    ++progress.requeues;
  }
  progress.notice.reset();
  progress.entered = state.now;
  if (recovers && work.tier() == Tier::quota) progress.express = ++state.sequence;
  enqueue(state, work);
}

void conclude(State& state, Work& work, Phase phase, std::string failure) {
  work.progress.phase = phase;
  work.progress.failure = std::move(failure);
  work.next.reset();
  const Verb verb = phase == Phase::finished ? Verb::finished
                    : phase == Phase::failed ? Verb::failed
                                             : Verb::cancelled;
  report(state, work, verb).reason = work.progress.failure;
  state.changes.workloads.push_back(record_of(work));
  forget(state, work);
}

void forget(State& state, Work& work) {
  quit_line(state, work);
  state.slots.erase(work.id);
  state.works.remove(work.slot);
}

}  // namespace tenure::scheduler
