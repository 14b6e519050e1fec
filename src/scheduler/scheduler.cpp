#include "scheduler/scheduler.hpp"

#include <algorithm>

#include "scheduler/cycle.hpp"
#include "scheduler/explain/occupancy.hpp"
#include "scheduler/explain/overviews.hpp"
#include "scheduler/explain/suggestions.hpp"
#include "scheduler/explain/why.hpp"
#include "scheduler/inputs.hpp"
#include "scheduler/lifecycle.hpp"
#include "scheduler/restore.hpp"

namespace tenure::scheduler {
namespace {

// Null unless it runs or leaves.
Work* started(State& state, WorkloadId id) {
  Work* work = live(state, id).value_or(nullptr);
  return work != nullptr && work->phase() >= Phase::running ? work : nullptr;
}

}  // namespace

Scheduler::Scheduler(std::unique_ptr<State> state) : state_(std::move(state)) {}

Scheduler::Scheduler(Site site, Time now)
    : Scheduler(restore(std::move(site), {.now = now}, {}).value()) {}

Result<Scheduler> Scheduler::restore(Site site, const Memory& memory,
                                     std::span<const Workload> live) {
  std::vector<Work> works;
  for (const Workload& record : live) {
    works.push_back({.id = record.id,
                     .request = std::make_shared<const Request>(record.request),
                     .next = record.next ? std::make_shared<const Request>(*record.next) : nullptr,
                     .progress = record.progress});
  }
  return Scheduler(std::make_unique<State>(
      TRY(scheduler::restore(std::move(site), memory, std::move(works), nullptr))));
}

Scheduler::Scheduler(const Scheduler& other) : state_(std::make_unique<State>(*other.state_)) {}
Scheduler::Scheduler(Scheduler&& other) noexcept = default;
Scheduler& Scheduler::operator=(const Scheduler& other) { return *this = Scheduler(other); }
Scheduler& Scheduler::operator=(Scheduler&& other) noexcept = default;
Scheduler::~Scheduler() = default;

void Scheduler::advance(Time now) { state_->now = std::max(state_->now, now); }

void Scheduler::decide() { scheduler::decide(*state_); }

std::optional<Time> Scheduler::next_deadline() const { return scheduler::next_deadline(*state_); }

Changes Scheduler::take_changes() {
  for (const int slot : state_->changed) {
    Work& work = state_->works[slot];
    if (std::exchange(work.changed, false)) state_->changes.workloads.push_back(record_of(work));
  }
  state_->changed.clear();
  return std::exchange(state_->changes, {});
}

Memory Scheduler::memory() const { return memory_of(*state_); }

Result<> Scheduler::submit(WorkloadId id, Request request) {
  return scheduler::submit(*state_, id, std::move(request));
}

Result<Request> Scheduler::vet(Request request) {
  // Only trying shows whether it could start now.
  if (request.tier == Tier::on_demand) TRY(Scheduler(*this).submit(trial_id, request));
  return *TRY(scheduler::vet(*state_, std::move(request)));
}

Result<> Scheduler::cancel(WorkloadId id) {
  scheduler::cancel(*state_, *TRY(live(*state_, id)));
  return {};
}

Result<> Scheduler::restart(WorkloadId id, Request request) {
  return scheduler::restart(*state_, *TRY(live(*state_, id)), std::move(request));
}

Result<> Scheduler::rerun(const Workload& ended, Request request) {
  return scheduler::submit(*state_, ended.id, std::move(request), &ended.progress);
}

Result<> Scheduler::promote(WorkloadId id) {
  return set_lane(*state_, *TRY(live(*state_, id)), true);
}

Result<> Scheduler::demote(WorkloadId id) {
  return set_lane(*state_, *TRY(live(*state_, id)), false);
}

Result<> Scheduler::set_urgency(WorkloadId id, Urgency urgency) {
  Work& work = *TRY(live(*state_, id));
  Request request = *work.request;
  request.urgency = urgency;
  amend(*state_, work, std::move(request));
  return {};
}

Result<> Scheduler::move_to_default_queue(WorkloadId id) {
  return scheduler::move_to_default_queue(*state_, *TRY(live(*state_, id)));
}

void Scheduler::finished(WorkloadId id) {
  Work* work = started(*state_, id);
  if (work == nullptr) return;
  // An eviction is overtaken by this; a cancel, a rerun or a time limit is not.
  if (work->next || work->is_ending()) return depart(*state_, *work, false);
  vacate(*state_, *work, false);
  conclude(*state_, *work, Phase::finished);
}

void Scheduler::left(WorkloadId id, bool killed) {
  Work* work = started(*state_, id);
  if (work != nullptr && work->phase() == Phase::leaving) depart(*state_, *work, killed);
}

void Scheduler::lost(WorkloadId id) {
  if (Work* work = started(*state_, id)) lose(*state_, *work);
}

Result<> Scheduler::reconfigure(Site site) {
  for (const Pool& pool : site.pools) TRY(check_mins(site, pool));
  return refit(std::move(site));
}

Result<> Scheduler::refit(Site site) {
  std::vector<Work> works;
  for (const Work& work : state_->works) {
    if (work.request) works.push_back(work);
  }
  *state_ = TRY(scheduler::restore(std::move(site), memory(), std::move(works), state_.get()));
  return {};
}

Result<> Scheduler::set_condition(Condition condition) {
  return scheduler::set_condition(*state_, std::move(condition));
}

Result<Condition> Scheduler::condition(std::string_view node) const {
  const Catalog::Location at = TRY(state_->catalog->node(node));
  return state_->pools[at.pool].fleet[at.node].condition;
}

const Site& Scheduler::site() const { return state_->site(); }

Time Scheduler::now() const { return state_->now; }

std::optional<Workload> Scheduler::find(WorkloadId id) const {
  const auto found = state_->slots.find(id);
  if (found == state_->slots.end()) return std::nullopt;
  return record_of(state_->works[found->second]);
}

std::vector<Workload> Scheduler::workloads() const {
  std::vector<Workload> records;
  for (const auto& [id, slot] : state_->slots) records.push_back(record_of(state_->works[slot]));
  std::ranges::sort(records, {}, &Workload::id);
  return records;
}

Result<Explanation> Scheduler::why(WorkloadId id) const { return scheduler::why(*state_, id); }

Result<Explanation> Scheduler::why_briefly(WorkloadId id) {
  return explain(*state_, *TRY(live(*state_, id)));
}

Result<Explanation> Scheduler::dry_run(const Request& request) const {
  return scheduler::dry_run(*state_, request);
}

Result<Occupancy> Scheduler::occupancy(std::string_view pool) const {
  return occupancy_of(*state_, state_->pools[TRY(state_->catalog->pool(pool))]);
}

Result<Lanes> Scheduler::lanes(std::string_view pool) const {
  return lanes_of(*state_, TRY(state_->catalog->pool(pool)));
}

std::vector<Balance> Scheduler::balances() const { return balances_of(*state_); }

std::vector<WindowView> Scheduler::windows() const { return windows_of(*state_); }

}  // namespace tenure::scheduler
