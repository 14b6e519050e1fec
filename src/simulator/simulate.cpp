#include "simulator/simulate.hpp"

#include <algorithm>
#include <span>

#include "simulator/cluster.hpp"

namespace tenure::simulator {
namespace {

// Windows repeat each week, so what has got nowhere in many weeks never will.
constexpr Duration patience = std::chrono::weeks{8};
constexpr std::size_t spare_rounds = 10'000;

void add_once(std::vector<int>& cards, int card) {
  std::erase(cards, card);
  cards.push_back(card);
}

scheduler::Condition changed(scheduler::Condition condition, const NodeChange& change) {
  switch (change.verb) {
    using enum NodeChange::Verb;
    case down: condition.down = true; break;
    case up: condition.down = false; break;
    case cordon: condition.cordoned = true; break;
    case uncordon: condition.cordoned = false; break;
    case card_down: add_once(condition.faulty, change.card); break;
    case exclude_card: add_once(condition.excluded, change.card); break;
    case card_up:
      std::erase(condition.faulty, change.card);
      std::erase(condition.excluded, change.card);
      break;
    case maintain: condition.maintenance.push_back(change.maintenance); break;
  }
  return condition;
}

class Simulation {
 public:
  Simulation(const Scenario& scenario, const Log& log, Watch watch)
      : scenario_(&scenario),
        watch_(std::move(watch)),
        scheduler_(scenario.site, scenario.start),
        cluster_(scenario, log),
        events_(scenario.events),
        last_input_(scenario.start) {}

  Result<History> run() && {
    const Stop stop = TRY(play());
    History history = std::move(cluster_).history();
    history.stop = stop;
    history.end = stop == Stop::until ? *scenario_->until : scheduler_.now() - scenario_->start;
    return history;
  }

 private:
  Result<Stop> play() {
    for (Time now = next_time(); now != Time::max(); now = next_time()) {
      if (scenario_->until && now > scenario_->start + *scenario_->until) return Stop::until;
      if (!scenario_->until && is_endless()) return Stop::endless;
      scheduler_.advance(now);
      cluster_.report_ends(scheduler_);
      apply_events(now);
      submit_arrivals(now);
      TRY(schedule());
      if (watch_) watch_(scheduler_, arrived_);
    }
    return Stop::settled;
  }

  [[nodiscard]] Time next_event() const {
    return events_.empty() ? Time::max() : scenario_->start + events_.front().at;
  }

  [[nodiscard]] Time next_arrival() const {
    const auto& jobs = scenario_->jobs;
    return arrived_ == jobs.size() ? Time::max() : scenario_->start + jobs[arrived_].at;
  }

  Time next_time() {
    const Time input = std::min(next_event(), next_arrival());
    // Windows go on opening and closing when there is nothing left to run in them.
    if (input == Time::max() && cluster_.all_ended()) return input;
    return std::min({input, cluster_.next_end().value_or(Time::max()),
                     scheduler_.next_deadline().value_or(Time::max())});
  }

  [[nodiscard]] bool is_endless() const {
    if (std::min(next_event(), next_arrival()) != Time::max()) return false;
    const Time progress = std::max(last_input_, cluster_.last_fate());
    return scheduler_.now() > progress + patience &&
           cluster_.only_retries_since(progress + patience / 2);
  }

  void apply_events(Time now) {
    for (; next_event() == now; events_ = events_.subspan(1)) {
      const Change& change = events_.front().change;
      last_input_ = std::max(last_input_, now);
      const Result<> done = std::visit([&](const auto& any) { return apply(any); }, change);
      cluster_.carry_out(scheduler_);
      if (done) continue;
      const auto* of_job = std::get_if<JobChange>(&change);
      cluster_.ignore(of_job != nullptr ? std::optional(of_job->job) : std::nullopt, now,
                      done.error().message);
    }
  }

  void submit_arrivals(Time now) {
    for (; next_arrival() == now; ++arrived_) {
      last_input_ = std::max(last_input_, now);
      const Result<> accepted =
          scheduler_.submit(id_of(arrived_), scenario_->jobs[arrived_].request);
      cluster_.carry_out(scheduler_);
      if (!accepted) cluster_.refuse(arrived_, now, accepted.error().message);
    }
  }

  // Victims that leave at once, and work of no duration, make room within the same second.
  Result<> schedule() {
    for (std::size_t round = 0; round < arrived_ + spare_rounds; ++round) {
      scheduler_.decide();
      cluster_.carry_out(scheduler_);
      if (!cluster_.report_ends(scheduler_)) return {};
    }
    return fail(Fault::internal, "the scheduler does not settle in second {}; please report this",
                (scheduler_.now() - scenario_->start).count());
  }

  Result<> apply(const JobChange& change) {
    const WorkloadId id = id_of(change.job);
    const auto live = scheduler_.find(id);
    if (!live && change.verb == JobChange::Verb::restart) {
      if (const auto* ended = cluster_.ended(change.job)) {
        TRY(scheduler_.rerun(*ended, change.applied_to(ended->request)));
        cluster_.revive(change.job);
        return {};
      }
    }
    if (!live) {
      return fail(Fault::conflict, "it has {}", change.job < arrived_ ? "ended" : "not arrived");
    }
    switch (change.verb) {
      using enum JobChange::Verb;
      case promote: return scheduler_.promote(id);
      case demote: return scheduler_.demote(id);
      case to_default_queue: return scheduler_.move_to_default_queue(id);
      case restart: return scheduler_.restart(id, change.applied_to(live->request));
      case set_urgency: return scheduler_.set_urgency(id, change.urgency.value());
      case cancel: break;
    }
    TRY(scheduler_.cancel(id));
    scheduler_.left(id, false);
    return {};
  }

  Result<> apply(const NodeChange& change) {
    if (change.verb == NodeChange::Verb::maintain) {
      last_input_ = std::max(last_input_, change.maintenance.until);
    }
    return scheduler_.set_condition(changed(TRY(scheduler_.condition(change.node)), change));
  }

  Result<> apply(const BudgetChange& change) {
    scheduler::Site site = scheduler_.site();
    auto& budgets = std::ranges::find(site.groups, change.group, &scheduler::Group::name)->budgets;
    std::erase_if(budgets, [&](const auto& budget) { return budget.pool == change.budget.pool; });
    budgets.push_back(change.budget);
    return scheduler_.reconfigure(std::move(site));
  }

  const Scenario* scenario_;
  Watch watch_;
  scheduler::Scheduler scheduler_;
  Cluster cluster_;
  std::span<const Event> events_;  // those still to come
  std::size_t arrived_ = 0;
  Time last_input_;  // or the end of maintenance, if that is later
};

}  // namespace

Result<History> simulate(const Scenario& scenario, const Log& log, const Watch& watch) {
  return Simulation(scenario, log, watch).run();
}

}  // namespace tenure::simulator
