// How right forecasts are on a trace, and how long one takes on a large site.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>

#include "base/file.hpp"
#include "base/json.hpp"
#include "forecast/forecast.hpp"
#include "simulator/cluster.hpp"
#include "simulator/simulate.hpp"
#include "simulator/summary.hpp"

namespace {

using namespace tenure;
using simulator::id_of;
using Clock = std::chrono::steady_clock;

constexpr std::size_t most_forecasts = 300;
constexpr std::size_t recent_waits = 50;

forecast::Start foretell(const scheduler::Scheduler& scheduler,
                         const forecast::Experience& experience, WorkloadId id) {
  const auto deadline = Clock::now() + forecast::usual_time;
  return starts_of(scheduler, experience, {&id, 1}, [&] { return Clock::now() > deadline; }).at(id);
}

Duration median(std::vector<Duration> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

// It learns of runs and waits only as they end, as a live site does.
class Judge {
 public:
  Judge(const simulator::Scenario& scenario, const simulator::History& truth)
      : scenario_(scenario), waits_(scenario.jobs.size()) {
    for (const simulator::Run& run : truth.runs) {
      if (!waits_[run.job]) waits_[run.job] = run.start - scenario.jobs[run.job].at;
      if (run.outcome == simulator::Happening::finished && run.end)
        ends_.emplace(*run.end, run.job);
    }
    std::vector<std::size_t> waited;
    for (std::size_t job = 0; job < waits_.size(); ++job) {
      if (!waits_[job]) continue;
      starts_.emplace(scenario.jobs[job].at + *waits_[job], job);
      if (*waits_[job] > Duration{}) waited.push_back(job);
    }
    waited_ = waited.size();
    std::ranges::sample(waited, std::inserter(sampled_, sampled_.end()), most_forecasts,
                        std::mt19937(1));
  }

  void watch(const scheduler::Scheduler& scheduler, std::size_t arrived) {
    learn(scheduler.now() - scenario_.start);
    for (; seen_ < arrived; ++seen_) {
      const simulator::Job& job = scenario_.jobs[seen_];
      if (sampled_.contains(seen_))
        judge(foretell(scheduler, experience_, id_of(seen_)), scheduler.now(), job);
      experience_.add_arrival({scheduler.now(), job.request});
    }
  }

  // Gives whether the targets are met.
  [[nodiscard]] bool report(std::string_view name) const {
    const double held = 100.0 * within_ / static_cast<double>(errors_.size());
    const auto ratio = [&](const std::vector<Duration>& guesses) {
      return static_cast<double>(median(errors_).count()) /
             static_cast<double>(median(guesses).count());
    };
    fmt::print("{:22}{:8}{:8}{:8}{:7.1f}%{:>10}{:>10}{:8.2f}{:>10}{:8.2f}\n", name, waited_,
               errors_.size(), doubtful_, held, simulator::roughly(median(errors_)),
               simulator::roughly(median(mean_errors_)), ratio(mean_errors_),
               simulator::roughly(median(waiters_errors_)), ratio(waiters_errors_));
    return held >= 70 && held <= 90 && ratio(mean_errors_) <= 0.5;
  }

 private:
  void learn(Duration now) {
    for (; !ends_.empty() && ends_.begin()->first <= now; ends_.erase(ends_.begin())) {
      const simulator::Job& job = scenario_.jobs[ends_.begin()->second];
      experience_.add_run(job.request, scenario_.start + job.at, job.duration);
    }
    for (; !starts_.empty() && starts_.begin()->first <= now; starts_.erase(starts_.begin())) {
      const std::size_t job = starts_.begin()->second;
      const Duration wait = waits_[job].value_or(Duration{});
      recent_[scenario_.jobs[job].request.group].push_back(wait);
      if (wait > Duration{}) recent_waiters_[scenario_.jobs[job].request.group].push_back(wait);
    }
  }

  static Duration recent_mean(const std::vector<Duration>& waits) {
    const auto count = static_cast<std::ptrdiff_t>(std::min(waits.size(), recent_waits));
    return count == 0 ? Duration{} : std::reduce(waits.end() - count, waits.end()) / count;
  }

  // One with no range counts as a miss, and one with no likely start as the largest error there is.
  void judge(const forecast::Start& start, Time now, const simulator::Job& job) {
    const Duration wait = waits_[seen_].value_or(Duration{});
    doubtful_ += start.doubt ? 1 : 0;
    within_ += !start.doubt && start.earliest <= now + wait && now + wait <= start.latest ? 1 : 0;
    errors_.push_back(start.likely ? std::chrono::abs(*start.likely - now - wait)
                                   : Duration::max());
    mean_errors_.push_back(std::chrono::abs(recent_mean(recent_[job.request.group]) - wait));
    waiters_errors_.push_back(
        std::chrono::abs(recent_mean(recent_waiters_[job.request.group]) - wait));
  }

  const simulator::Scenario& scenario_;
  std::vector<std::optional<Duration>> waits_;  // to each job's first start
  std::multimap<Duration, std::size_t> ends_;
  std::multimap<Duration, std::size_t> starts_;
  std::set<std::size_t> sampled_;
  std::size_t waited_ = 0;
  std::size_t seen_ = 0;
  forecast::Experience experience_;
  std::map<std::string, std::vector<Duration>> recent_;  // by group
  std::map<std::string, std::vector<Duration>> recent_waiters_;
  int within_ = 0;
  int doubtful_ = 0;
  std::vector<Duration> errors_;
  std::vector<Duration> mean_errors_;
  std::vector<Duration> waiters_errors_;
};

Result<bool> measure_accuracy(const std::string& folder, scheduler::Preset lending) {
  const auto source = [&](const char* name) -> Result<simulator::Source> {
    return simulator::Source{name, TRY(read_file(folder + "/" + name, simulator::largest_trace))};
  };
  const simulator::Source site = TRY(source("site.yaml"));
  const simulator::Scenario scenario = TRY(read_scenario(site, TRY(source("jobs.csv")), lending));
  Judge judge(scenario, TRY(simulate(scenario)));
  TRY(simulate(scenario, {}, std::bind_front(&Judge::watch, &judge)));
  return judge.report(
      fmt::format("{}, {}", folder.substr(folder.rfind('/') + 1), to_word(lending)));
}

// 100 groups with very unequal demand, on 1,000 full nodes of 8 GPUs.
Result<bool> measure_speed() {
  std::string text =
      "pools: [{name: main, lending: open, nodes: [{name: n, count: 1000, gpus: 8}]}]\ngroups:\n";
  for (int group = 0; group < 100; ++group)
    text += fmt::format("  - {{name: g{}, budgets: [{{pool: main, min: {{gpus: 80}}}}]}}\n", group);
  const simulator::Scenario scenario = TRY(simulator::read_scenario({"site", text}));
  scheduler::Scheduler scheduler(scenario.site, scenario.start);
  std::mt19937 random(1);
  forecast::Experience experience;
  std::vector<WorkloadId> waiting;
  for (std::size_t count = 0; waiting.size() < 10'000; ++count) {
    const auto group =
        static_cast<int>(100 * std::pow(std::uniform_real_distribution<>()(random), 2));
    const scheduler::Request request{.group = fmt::format("g{}", group),
                                     .user = fmt::format("u{}", random() % 5),
                                     .gpus = one_gpu * (1 << (random() % 4))};
    const Duration ran{static_cast<std::int64_t>(std::lognormal_distribution<>(8, 1.5)(random))};
    scheduler.advance(scenario.start + Duration{count * 10});
    experience.add_run(request, scheduler.now(), ran);
    experience.add_arrival({scheduler.now(), request});
    TRY(scheduler.submit(id_of(count), request));
    scheduler.decide();
    for (const scheduler::Decision& decision : scheduler.take_changes().decisions) {
      if (decision.verb == scheduler::Decision::Verb::evicting)
        scheduler.left(decision.workload, false);
    }
    scheduler.decide();
    if (scheduler.find(id_of(count)).value().progress.phase == scheduler::Phase::waiting)
      waiting.push_back(id_of(count));
  }
  Clock::duration longest{};
  int in_range = 0;
  for (std::size_t place = 0; place < waiting.size(); place += 1111) {
    const auto began = Clock::now();
    in_range += foretell(scheduler, experience, waiting[place]).doubt ? 0 : 1;
    longest = std::max(longest, Clock::now() - began);
  }
  const double seconds = std::chrono::duration<double>(longest).count();
  fmt::print(
      "With 1,000 nodes and 10,000 waiting, the longest of 10 answers took {:.2f} s, and {} had a "
      "whole range.\n",
      seconds, in_range);
  return seconds < 1;
}

Result<bool> measure(const std::vector<std::string>& folders) {
  bool is_met = TRY(measure_speed());
  if (!folders.empty()) {
    fmt::print("\n{:22}{:>8}{:>8}{:>8}{:>8}{:>10}{:>10}{:>8}{:>10}{:>8}\n", "", "waited", "judged",
               "doubts", "held", "error", "of mean", "ratio", "of waits", "ratio");
  }
  for (const std::string& folder : folders) {
    for (const auto lending :
         {scheduler::Preset::off, scheduler::Preset::cautious, scheduler::Preset::open}) {
      is_met &= TRY(measure_accuracy(folder, lending));
    }
  }
  return is_met;
}

}  // namespace

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const Result<bool> is_met = measure({argv + 1, argv + argc});
  if (!is_met) fmt::print(stderr, "{}\n", is_met.error().message);
  return is_met.value_or(false) ? 0 : 1;
}
