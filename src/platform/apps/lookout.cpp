#include "platform/apps/lookout.hpp"

#include "backends/health.hpp"
#include "base/contains.hpp"
#include "platform/apps/idle.hpp"
#include "platform/apps/workspaces.hpp"
#include "platform/clock.hpp"
#include "platform/live.hpp"
#include "platform/platform.hpp"
#include "platform/workloads/attempts.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds health_period = 1s;
constexpr int failures_borne = 3;     // in a row, before a replica is no longer ready
constexpr int computing_percent = 5;  // of one CPU, or of a card
constexpr int looks_in_a_limit = 12;
constexpr Duration longest_between_looks = 30s;

milliseconds since(steady_clock::time_point start) {
  return std::chrono::floor<milliseconds>(steady_clock::now() - start);
}

}  // namespace

Result<> read_as_server(Platform& platform, const std::function<Result<>(const Read&)>& work) {
  return platform.read({.permission = anyone}, work);
}

Result<> write_as_server(Platform& platform, std::string_view action,
                         const std::function<Result<>(const Write&)>& work) {
  return platform.write({.permission = anyone, .action = action}, work,
                        [](const View& /*decided*/) { return Result<>{}; });
}

Lookout::Lookout(Platform& platform, const backends::Backend& backend, App app, Serving serving)
    : platform_(platform),
      app_(std::move(app)),
      serving_(std::move(serving)),
      probes_(backend, app_, serving_.attempt),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

bool Lookout::dismiss() {
  thread_.request_stop();
  return done_;
}

void Lookout::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    await_readiness(stop);
    // A workspace that is slow to answer is busy, and has no other to take its place.
    app_.is_workspace() ? watch_idleness(stop) : watch_health(stop);
  }
  done_ = true;
}

// What cannot be stored is found again by the next probe.
void Lookout::record(std::optional<std::string> unready) {
  if (unready == serving_.unready) return;
  const Serving found{serving_.attempt, serving_.label, std::move(unready)};
  const auto save = [&](const Write& write) {
    write.live.news().note(app_.is_workspace() ? "workspaces" : "services");
    return save_readiness(write, found);
  };
  if (write_as_server(platform_, "checkReadiness", save)) serving_ = found;
}

// The pauses grow with the wait, so that they add about a fiftieth to it.
void Lookout::await_readiness(const std::stop_token& stop) {
  const auto began = steady_clock::now();
  while (serving_.unready && rest(stop, std::clamp(since(began) / 50, 20ms, health_period))) {
    record(probes_.unready());
  }
}

void Lookout::watch_health(const std::stop_token& stop) {
  for (int failures = 0; !serving_.unready && rest(stop, health_period);) {
    const std::optional<std::string> unready = probes_.unready();
    failures = unready ? failures + 1 : 0;
    if (failures >= failures_borne) record(unready);
  }
}

// A card's reading does not say whose work it is, so shared cards are left out.
Result<bool> Lookout::uses_its_cards(const Read& read) const {
  const Attempt attempt = TRY(find_attempt(read, serving_.attempt));
  if (attempt.each.gpus < one_gpu) return false;
  return std::ranges::any_of(read.backend.readings(), [&](const backends::CardReading& card) {
    return card.utilisation >= computing_percent &&
           std::ranges::any_of(attempt.placement, [&](const scheduler::Seat& seat) {
             return seat.node == card.node && contains(seat.gpus, card.index);
           });
  });
}

// Until the next look is due, or the limit may have changed since `edition` of the news.
bool Lookout::rest_between_looks(const std::stop_token& stop, std::optional<Duration> limit,
                                 std::int64_t edition) const {
  const Duration pause = limit ? *limit / looks_in_a_limit : longest_between_looks;
  for (Duration left = std::min(pause, longest_between_looks); rest(stop, 1s);) {
    const News::Subjects changed = platform_.news().since(edition);
    if (--left <= 0s || changed.contains("plans") || changed.contains("projects")) return true;
  }
  return false;
}

void Lookout::watch_idleness(const std::stop_token& stop) {
  std::optional<milliseconds> cpu_time;
  auto sampled = steady_clock::now();
  std::optional<Duration> limit = 0s;  // so that the first look comes soon
  for (std::int64_t edition = 0; rest_between_looks(stop, limit, edition);) {
    edition = platform_.news().edition();
    bool computes = false;
    const Result<> looked = read_as_server(platform_, [&](const Read& read) -> Result<> {
      limit = TRY(idle_limit_of(read, app_.project));
      computes = TRY(uses_its_cards(read));
      return {};
    });
    const std::optional<milliseconds> before = std::exchange(cpu_time, std::nullopt);
    if (!looked || !limit) continue;
    if (const Result<milliseconds> used = probes_.cpu_time()) cpu_time = *used;
    const milliseconds span = since(std::exchange(sampled, steady_clock::now()));
    // Work is never stopped on a guess.
    if (!before || !cpu_time) continue;
    computes |= (*cpu_time - *before) * 100 >= span * computing_percent;
    const Time seen = computes ? wall_clock() : probes_.last_used(wall_clock());
    std::ignore = write_as_server(platform_, "checkIdleness", [&](const Write& write) {
      return judge_idleness(write, serving_.attempt.workload, std::max(seen, used_at_.load()));
    });
  }
}

}  // namespace tenure::platform
