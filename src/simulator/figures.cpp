#include "simulator/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/json.hpp"

namespace tenure::simulator {
namespace {

constexpr MilliGpu big = one_gpu * 8;

double in_gpus(MilliGpu gpus) { return static_cast<double>(gpus.value) / one_gpu.value; }
double in_hours(Duration time) { return static_cast<double>(time.count()) / 3600; }
double rounded(double figure) { return std::round(figure * 1000) / 1000; }

std::optional<double> percent(double part, double whole) {
  if (whole <= 0) return {};
  return rounded(100 * part / whole);
}

std::optional<Duration> mean(const std::vector<Duration>& waits) {
  if (waits.empty()) return {};
  return (std::reduce(waits.begin(), waits.end()) + Duration{waits.size() / 2}) / std::ssize(waits);
}

struct Period {
  Duration from{};
  Duration until{};

  [[nodiscard]] Duration clamp(std::optional<Duration> time) const {
    return std::clamp(time.value_or(until), from, until);
  }
};

// From the first submission to the last: after that a cluster drains, whatever its scheduler does.
Period measured(const Scenario& scenario, Duration end) {
  if (scenario.jobs.empty()) return {};
  const Duration first = std::min(scenario.jobs.front().at, end);
  const Duration last = std::min(scenario.jobs.back().at, end);
  return {first, last > first ? last : end};
}

class Tally {
 public:
  void add(std::optional<Happening> fate) {
    ++figures_.workloads;
    figures_.finished += fate == Happening::finished ? 1 : 0;
    figures_.refused += fate == Happening::refused ? 1 : 0;
    figures_.failed += fate == Happening::failed ? 1 : 0;
    figures_.cancelled += fate == Happening::cancelled ? 1 : 0;
    figures_.unfinished += fate ? 0 : 1;
  }

  void add(const Run& run, const Job& job, const Period& period) {
    if (!run.end) return;
    const double gpu_hours = in_gpus(run.charge) * in_hours(*run.end - run.start);
    if (run.outcome == Happening::finished) {
      waits_.push_back(run.start - job.at);
      if (run.charge > big) big_waits_.push_back(run.start - job.at);
      figures_.gpu_hours += gpu_hours;
      measured_ += in_gpus(run.charge) * in_hours(period.clamp(run.end) - period.clamp(run.start));
    } else if (run.cause && run.cause != scheduler::Cause::time_limit) {
      ++figures_.evictions;
      ++figures_.evictions_by_cause[std::string(to_word(*run.cause))];
      figures_.lost_gpu_hours += gpu_hours;
    }
  }

  Figures total(double gpu_hours_on_offer) && {
    if (!waits_.empty()) {
      std::ranges::sort(waits_);
      figures_.p95_wait = waits_[(95 * waits_.size() + 99) / 100 - 1];
      figures_.longest_wait = waits_.back();
    }
    figures_.mean_wait = mean(waits_);
    figures_.big_mean_wait = mean(big_waits_);
    figures_.utilisation = percent(measured_, gpu_hours_on_offer).value_or(0);
    figures_.lost_work = percent(figures_.lost_gpu_hours, figures_.gpu_hours);
    figures_.gpu_hours = rounded(figures_.gpu_hours);
    figures_.lost_gpu_hours = rounded(figures_.lost_gpu_hours);
    return std::move(figures_);
  }

 private:
  Figures figures_;
  std::vector<Duration> waits_;
  std::vector<Duration> big_waits_;
  double measured_ = 0;
};

// A change in what a group uses.
struct Step {
  Duration at{};
  std::size_t group = 0;
  MilliGpu gpus;
};

// A group's occupancy is its own use up to Min, plus its part of what the others use above theirs,
// shared out by idle Min. Each group's sum is brought up to date only when its own use changes.
void set_occupancies(std::vector<GroupFigures>& groups, std::vector<Step> steps,
                     const Period& period) {
  struct Account {
    MilliGpu use;
    double vacant = 0;  // GPU-hours of its Min that nobody used
    double settled = 0;
  };
  std::vector<Account> accounts(groups.size());
  MilliGpu idle;
  MilliGpu borrowed;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    idle += groups[group].min_gpus;
    steps.push_back({period.until, group});
  }
  std::ranges::stable_sort(steps, {}, &Step::at);

  double vacancy = 0;  // the hours so far for which each idle GPU was not lent
  Duration before = period.from;
  for (const Step& step : steps) {
    if (idle) vacancy += in_hours(step.at - before) * in_gpus(idle - borrowed) / in_gpus(idle);
    before = step.at;
    const MilliGpu min = groups[step.group].min_gpus;
    if (!min) continue;
    Account& account = accounts[step.group];
    const auto own_idle = [&] { return std::max(min - account.use, MilliGpu{}); };
    const auto own_borrowed = [&] { return std::max(account.use - min, MilliGpu{}); };
    account.vacant += in_gpus(own_idle()) * (vacancy - std::exchange(account.settled, vacancy));
    idle -= own_idle();
    borrowed -= own_borrowed();
    account.use += step.gpus;
    idle += own_idle();
    borrowed += own_borrowed();
  }
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const double promised = in_gpus(groups[group].min_gpus) * in_hours(period.until - period.from);
    groups[group].occupancy = percent(promised - accounts[group].vacant, promised);
  }
}

void set_guaranteed_shares(Report& report, std::vector<Step> steps) {
  struct Account {
    MilliGpu use;
    Duration since{};
    double used = 0;
    double within_min = 0;
  };
  std::vector<Account> accounts(report.groups.size());
  std::ranges::stable_sort(steps, {}, &Step::at);
  for (const Step& step : steps) {
    Account& account = accounts[step.group];
    const double hours = in_hours(step.at - std::exchange(account.since, step.at));
    account.used += hours * in_gpus(account.use);
    account.within_min +=
        hours * in_gpus(std::min(account.use, report.groups[step.group].min_gpus));
    account.use += step.gpus;
  }
  Account all;
  for (std::size_t group = 0; const Account& account : accounts) {
    report.groups[group++].guaranteed_share = percent(account.within_min, account.used);
    all.used += account.used;
    all.within_min += account.within_min;
  }
  report.guaranteed_share = percent(all.within_min, all.used);
}

std::optional<double> spread_of(const std::vector<GroupFigures>& groups) {
  std::vector<double> occupancies;
  for (const GroupFigures& group : groups) {
    if (group.occupancy) occupancies.push_back(*group.occupancy);
  }
  if (occupancies.empty()) return {};
  return rounded(std::ranges::max(occupancies) - std::ranges::min(occupancies));
}

}  // namespace

const GroupFigures* Report::of(std::string_view group) const {
  const auto found = std::ranges::find(groups, group, &GroupFigures::group);
  return found == groups.end() ? nullptr : &*found;
}

Report report_on(const Scenario& scenario, const History& history) {
  const auto& groups = scenario.site.groups;
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const scheduler::Group& group : groups) positions.emplace(group.name, positions.size());
  const Period period = measured(scenario, history.end);

  Tally all;
  std::vector<Tally> tallies(groups.size());
  for (std::size_t job = 0; job < scenario.jobs.size(); ++job) {
    all.add(history.fates[job]);
    tallies[positions.at(scenario.jobs[job].request.group)].add(history.fates[job]);
  }
  std::vector<Step> steps;
  for (const Run& run : history.runs) {
    const Job& job = scenario.jobs[run.job];
    const std::size_t group = positions.at(job.request.group);
    all.add(run, job, period);
    tallies[group].add(run, job, period);
    steps.push_back({period.clamp(run.start), group, run.charge});
    steps.push_back({period.clamp(run.end), group, run.charge * -1});
  }

  MilliGpu gpus;
  for (const scheduler::Pool& pool : scenario.site.pools) gpus += capacity_of(pool).gpus;
  const double on_offer = in_gpus(gpus) * in_hours(period.until - period.from);
  Report report{
      std::move(all).total(on_offer), gpus, history.end, history.stop, period.from, period.until};
  for (std::size_t group = 0; group < groups.size(); ++group) {
    GroupFigures figures{std::move(tallies[group]).total(on_offer), groups[group].name};
    for (const scheduler::Budget& budget : groups[group].budgets)
      figures.min_gpus += budget.min.gpus;
    report.groups.push_back(std::move(figures));
  }
  set_guaranteed_shares(report, steps);
  set_occupancies(report.groups, std::move(steps), period);
  report.spread = spread_of(report.groups);
  return report;
}

}  // namespace tenure::simulator
