#include "scheduler/rules/lines.hpp"

#include <algorithm>

#include "scheduler/rules/limits.hpp"
#include "scheduler/rules/options.hpp"

namespace tenure::scheduler {
namespace {

Ask ask_of(const Catalog& catalog, const Request& request) {
  const Catalog::Address address = *catalog.address(request);
  const Duration short_job = catalog.site.pools[address.pool].short_job;
  const auto ends_soon = [&](std::optional<Duration> run) { return run && *run <= short_job; };
  const bool user_matters =
      catalog.site.groups[address.group].order == MemberOrder::least_held ||
      (address.project != none &&
       user_quota(catalog.site.projects[address.project], request.user) != Resources::unlimited());
  const Traits traits{.pool = address.pool,
                      .group = address.group,
                      .queue = address.queue,
                      .workers = request.workers,
                      .tier = request.tier,
                      .workspace = request.kind == Kind::workspace,
                      .takes_loans = !request.protected_.value_or(false),
                      .is_short = request.kind == Kind::job && (ends_soon(request.time_limit) ||
                                                                ends_soon(request.expected_run)),
                      .time_limit = request.time_limit};
  return {traits,
          address.project,
          {request.gpus, request.cpus, request.memory},
          request.gpu_memory,
          user_matters ? request.user : "",
          request.models,
          request.device_class,
          request.node};
}

Line line_for(State& state, const Ask& ask) {
  Line line{.ask = ask};
  attach_limits(state, line);
  const Fleet& fleet = state.pools[ask.pool].fleet;
  if (auto options = options_for(*state.catalog, fleet, ask)) {
    line.options = *std::move(options);
  } else {
    line.forbidden = options.error().message;
  }
  for (int index = 0; Option & option : line.options) {
    option.ask = ask;
    option.option = index++;
    option.holdings = line.holdings;
  }
  measure_options(state, line);
  return line;
}

Ticket ticket_of(const Work& work) {
  return {work.progress.arrival, work.progress.submitted, work.slot};
}

void count_waiting(State& state, const Work& work, int change) {
  Line& line = state.lines[work.line];
  Backlog& backlog = state.pools[line.ask.pool].backlogs[line.ask.group];
  line.waiting += change;
  if (work.tier() == Tier::spot) backlog.spot += change;
  if (work.tier() == Tier::quota) {
    backlog.by_urgency[std::to_underlying(work.request->urgency)] += change;
  }
  for (Option& option : line.options) {
    if (line.waiting == 0) {
      backlog.listings.remove(std::exchange(option.listing, none));
      continue;
    }
    if (option.listing == none) {
      option.listing = backlog.listings.add({.line = work.line, .bid = option});
      state.pools[line.ask.pool].waiting_groups.insert(line.ask.group);
      backlog.smallest = least(backlog.smallest, option.charge);
      backlog.largest = most(backlog.largest, option.charge);
    }
    backlog.listings[option.listing].first =
        line.standard.empty() ? Ticket{} : *line.standard.begin();
  }
}

// Spot and on-demand work may wait only so long, which may be no time at all.
std::optional<Time> deadline_in_queue(const State& state, const Work& work) {
  if (work.tier() == Tier::quota) {
    const Pool& pool = state.site().pools[state.ask_of(work).pool];
    const Time starves = work.progress.submitted + pool.reserve_after;
    return starves > state.now ? std::optional(starves) : std::nullopt;
  }
  const auto& auto_queue = work.request->auto_queue;
  return work.progress.entered + (auto_queue ? auto_queue->max_wait : Duration::zero());
}

}  // namespace

void join_line(State& state, Work& work) {
  const auto [entry, is_new] = state.line_of.try_emplace(ask_of(*state.catalog, *work.request));
  if (is_new) entry->second = state.lines.add(line_for(state, entry->first));
  work.line = entry->second;
  ++state.lines[work.line].members;
}

void quit_line(State& state, Work& work) {
  const int line = std::exchange(work.line, none);
  if (--state.lines[line].members > 0) return;
  state.line_of.erase(state.lines[line].ask);
  state.lines.remove(line);
}

void enqueue(State& state, Work& work) {
  work.progress.phase = Phase::waiting;
  if (work.progress.express != 0) {
    state.pool_of(work).express.emplace(work.progress.express, work.slot);
  } else {
    state.lines[work.line].standard.insert(ticket_of(work));
  }
  count_waiting(state, work, 1);
  set_deadline(state, work, deadline_in_queue(state, work));
  state.touch(work);
}

void dequeue(State& state, Work& work) {
  PoolState& pool = state.pool_of(work);
  pool.express.erase({work.progress.express, work.slot});
  state.lines[work.line].standard.erase(ticket_of(work));
  count_waiting(state, work, -1);
  set_deadline(state, work, std::nullopt);
  if (pool.holds.reservation == work.slot) pool.fleet.reserve({});
  for (int* holder : {&pool.holds.reservation, &pool.holds.own_group, &pool.holds.borrowers,
                      &pool.head.borrowing, &pool.head.within_min}) {
    if (*holder == work.slot) *holder = none;
  }
}

void set_deadline(State& state, Work& work, std::optional<Time> deadline) {
  if (work.deadline) state.deadlines.erase({*work.deadline, work.slot});
  work.deadline = deadline;
  if (deadline) state.deadlines.emplace(*deadline, work.slot);
}

}  // namespace tenure::scheduler
