#include "forecast/play.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <random>
#include <set>

namespace tenure::forecast {
namespace {

using scheduler::Decision;

// Above any real id.
constexpr std::int64_t first_imagined_id = std::int64_t{1} << 60;
// What happens within this part of a usual run is decided on together.
constexpr int coarseness = 2000;

// A user's jobs are all long or all short, the more so the less is known of their batch.
double kinship_given(double evidence) { return 0.4 + 0.5 / (1 + evidence / 5); }

class Player {
 public:
  Player(const Stage& stage, std::span<const WorkloadId> watched, int number)
      : stage_(stage),
        scheduler_(stage.scheduler),
        watched_(watched.begin(), watched.end()),
        random_(number) {
    for (const scheduler::Workload& workload : stage.live) {
      const scheduler::Progress& progress = workload.progress;
      if (progress.phase == scheduler::Phase::running) {
        begin_run(workload.id, progress.attempt, progress.started);
      }
      if (progress.notice && progress.phase == scheduler::Phase::leaving) {
        ends_.push({progress.notice->deadline, workload.id, progress.attempt, true});
        attempts_[workload.id] = progress.attempt;
      }
    }
    choose_past(number);
  }

  Play run(const std::function<bool()>& is_out_of_time) && {
    for (Time next = began_; next < began_ + horizon; next = next_time()) {
      if (is_out_of_time()) return {std::move(starts_), scheduler_.now(), true};
      scheduler_.advance(next);
      submit_arrivals();
      report_ends();
      scheduler_.decide();
      heed_decisions();
      if (watched_.empty()) break;
    }
    return {std::move(starts_), began_ + horizon};
  }

 private:
  struct End {
    Time at;
    WorkloadId id;
    int attempt = 0;
    bool after_notice = false;

    friend auto operator<=>(const End&, const End&) = default;
  };

  // Whole days back, so that the hour of the day is the same.
  void choose_past(int number) {
    const std::deque<Arrival>& arrivals = stage_.arrivals;
    const auto days = arrivals.empty() ? 0 : (began_ - arrivals.front().at) / std::chrono::days{1};
    lag_ = std::chrono::days{1 + number % std::max<std::int64_t>(days, 1)};
    first_arrival_ = std::ranges::upper_bound(arrivals, began_ - lag_, {}, &Arrival::at);
    arrival_ = first_arrival_;
    shift_ = lag_;
  }

  [[nodiscard]] Time next_arrival() const {
    return arrival_ == stage_.arrivals.end() ? Time::max() : arrival_->at + shift_;
  }

  [[nodiscard]] Time next_time() const {
    const Time due = std::min({ends_.empty() ? Time::max() : ends_.top().at, next_arrival(),
                               scheduler_.next_deadline().value_or(Time::max())});
    const Time now = scheduler_.now();
    const std::int64_t turns = 1 + ended_ / std::max<std::int64_t>(std::ssize(ends_), 1);
    return std::max(due, now + (now - began_) / turns / coarseness);
  }

  void submit_arrivals() {
    while (next_arrival() <= scheduler_.now()) {
      // What the site would now refuse does not come.
      const WorkloadId id{first_imagined_id + std::ssize(imagined_)};
      imagined_.push_back(&*arrival_);
      std::ignore = scheduler_.submit(id, arrival_->request);
      if (++arrival_ != stage_.arrivals.end()) continue;
      arrival_ = first_arrival_;
      shift_ += lag_;
    }
  }

  void report_ends() {
    for (; !ends_.empty() && ends_.top().at <= scheduler_.now(); ends_.pop()) {
      const End& end = ends_.top();
      ++ended_;
      if (attempts_[end.id] != end.attempt) continue;
      end.after_notice ? scheduler_.left(end.id, false) : scheduler_.finished(end.id);
    }
  }

  void heed_decisions() {
    const Time now = scheduler_.now();
    for (const Decision& decision : scheduler_.take_changes().decisions) {
      const WorkloadId id = decision.workload;
      if (decision.verb == Decision::Verb::started) {
        if (watched_.erase(id) != 0) starts_[id] = now;
        begin_run(id, decision.attempt, now);
      } else if (decision.verb == Decision::Verb::evicting) {
        ends_.push({now, id, attempts_[id], true});
      } else if (decision.verb == Decision::Verb::failed) {
        watched_.erase(id);
      }
    }
  }

  [[nodiscard]] Work work_of(WorkloadId id) const {
    if (id.value >= first_imagined_id) {
      const Arrival& past = *imagined_[id.value - first_imagined_id];
      return {past.request, past.at};
    }
    const auto live = std::ranges::lower_bound(stage_.live, id, {}, &scheduler::Workload::id);
    return {live->request, live->progress.submitted};
  }

  void begin_run(WorkloadId id, int attempt, Time started) {
    attempts_[id] = attempt;
    const Work work = work_of(id);
    const auto [luck, is_new] = luck_.try_emplace(work.request.user);
    if (is_new) luck->second = normal_(random_);
    const double kinship = kinship_given(stage_.durations.evidence_on(work));
    const double deviation =
        kinship * luck->second + std::sqrt(1 - kinship * kinship) * normal_(random_);
    const double chance = std::erfc(deviation / std::numbers::sqrt2) / 2;
    if (const auto run = stage_.durations.draw(work, scheduler_.now() - started, chance)) {
      ends_.push({started + *run, id, attempt});
    }
  }

  const Stage& stage_;
  scheduler::Scheduler scheduler_;
  const Time began_ = scheduler_.now();
  std::set<WorkloadId> watched_;
  std::map<WorkloadId, Time> starts_;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
  std::int64_t ended_ = 0;
  std::map<WorkloadId, int> attempts_;

  std::mt19937 random_;
  std::normal_distribution<> normal_;
  std::unordered_map<std::string, double> luck_;  // by user

  std::deque<Arrival>::const_iterator first_arrival_;
  std::deque<Arrival>::const_iterator arrival_;
  Duration lag_{};
  Duration shift_{};
  std::vector<const Arrival*> imagined_;
};

}  // namespace

Play play(const Stage& stage, std::span<const WorkloadId> watched, int number,
          const std::function<bool()>& is_out_of_time) {
  return Player(stage, watched, number).run(is_out_of_time);
}

}  // namespace tenure::forecast
