#include "demo/machines.hpp"

#include <array>

#include "backends/health.hpp"
#include "base/json.hpp"
#include "platform/clock.hpp"

namespace tenure::demo {
namespace {

using backends::AttemptId;
using backends::Ending;

constexpr Duration usual_length = std::chrono::minutes(10);
constexpr Duration longest_length = std::chrono::days(365);
constexpr Duration time_to_spare{5};  // work leaves this long before it would be killed
constexpr int steps_in_a_run = 20;
constexpr std::size_t most_logs = 20'000;
constexpr Bytes gibibyte{std::int64_t{1} << 30};

struct Build {
  std::string_view name;
  std::string_view model;
  int cards = 0;
  int card_gibibytes = 0;
};
constexpr Build a100{"a100", "A100", 8, 80};
constexpr Build h100{"h100", "H100", 8, 80};
constexpr Build l40s{"l40s", "L40S", 4, 48};
// A larger site repeats these.
constexpr std::array builds{a100, h100, l40s, a100, h100, l40s, a100, a100, l40s};

std::optional<std::int64_t> number_in(std::string_view text) {
  const Result<std::int64_t> number = parse_integer(text);
  return number ? std::optional(*number) : std::nullopt;
}

std::optional<std::int64_t> variable(const backends::Launch& launch, const char* name) {
  const auto found = launch.environment.find(name);
  return found == launch.environment.end() ? std::nullopt : number_in(found->second);
}

Duration length_of(const backends::Launch& launch) {
  std::optional<std::int64_t> seconds = variable(launch, seconds_variable);
  if (launch.command.size() == 2 && launch.command[0] == "sleep")
    seconds = number_in(launch.command[1]);
  if (seconds) return std::clamp(Duration(*seconds), Duration(1), longest_length);
  const bool serves = variable(launch, "PORT") || variable(launch, "TENURE_APP_PORT");
  return serves ? longest_length : usual_length;
}

}  // namespace

MilliGpu gpus_in(const backends::Inventory& inventory) {
  MilliGpu all;
  for (const backends::Machine& machine : inventory.machines)
    all += one_gpu * std::ssize(machine.cards);
  return all;
}

Machines::Machines(int nodes) {
  std::map<std::string_view, int> counts;
  const std::size_t digits = std::to_string(nodes).size();
  for (int node = 0; node < nodes; ++node) {
    const auto& [name, model, cards, card_gibibytes] = builds[node % builds.size()];
    const backends::Card card{.model = std::string(model), .memory = gibibyte * card_gibibytes};
    inventory_->machines.push_back({.name = fmt::format("{}-{:0{}}", name, ++counts[name], digits),
                                    .cpus = one_cpu * 16 * cards,
                                    .memory = gibibyte * 128 * cards,
                                    .cards = std::vector(static_cast<std::size_t>(cards), card),
                                    .simulated = true});
  }
  std::ranges::sort(inventory_->machines, {}, &backends::Machine::name);
}

// Of the cards that have work. One workload in seven leaves its cards idle.
std::vector<backends::CardReading> Machines::readings() const {
  const std::scoped_lock lock(mutex_);
  const std::int64_t phase = platform::wall_clock().time_since_epoch() / Duration(10);
  std::map<std::pair<std::string_view, int>, backends::CardReading> cards;
  for (const auto& [id, run] : runs_) {
    const std::int64_t seed = id.workload.value;
    const std::int64_t percent = seed % 7 == 0 ? 0 : 70 + ((seed + phase) * 13 % 30);
    for (const backends::Worker& worker : run.attempt.launch->workers) {
      const std::int64_t share = std::min(worker.gpus, one_gpu).value;
      for (const int index : worker.cards) {
        backends::CardReading& card = cards[{worker.node, index}];
        const int busy = card.utilisation.value_or(0) + static_cast<int>(percent * share / 1000);
        const Bytes memory{gibibyte.value * (12 + (seed % 30)) * share / 1000};
        card = {worker.node,
                index,
                busy,
                card.memory_used.value_or(Bytes{}) + memory,
                35 + (busy / 3),
                busy == 0 ? run.report.started : std::nullopt};
      }
    }
  }
  std::vector<backends::CardReading> all;
  all.reserve(cards.size());
  for (auto& [place, card] : cards) all.push_back(std::move(card));
  return all;
}

void Machines::on_change(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  wake_ = std::move(wake);
}

void Machines::reconcile(std::span<const backends::Attempt> wanted) {
  const std::scoped_lock lock(mutex_);
  std::map<AttemptId, Run> kept;
  for (const backends::Attempt& attempt : wanted) {
    auto known = runs_.extract(attempt.id);
    Run run = known ? std::move(known.mapped())
                    : Run{.report = {attempt.id}, .length = length_of(*attempt.launch)};
    run.attempt = attempt;
    kept.emplace(attempt.id, std::move(run));
  }
  runs_ = std::move(kept);
}

void Machines::advance() {
  const std::scoped_lock lock(mutex_);
  const Time now = platform::wall_clock();
  bool changed = false;
  for (auto& [id, run] : runs_) changed = advance(run, now) || changed;
  while (logs_.size() > most_logs) logs_.erase(logs_.begin());
  if (changed && wake_) wake_();
}

// Says whether its report has changed.
bool Machines::advance(Run& run, Time now) {
  backends::Report& report = run.report;
  if (report.outcome) return false;
  std::string& log = logs_[report.id.workload];
  if (!report.started) {
    report.started = now;
    log += fmt::format("[demo] Attempt {}. No command really runs, and this log is made up.\n",
                       report.id.number);
    return true;
  }
  const auto due =
      std::min<std::int64_t>((now - *report.started) * steps_in_a_run / run.length, steps_in_a_run);
  while (run.steps < due) {
    ++run.steps;
    log += fmt::format("epoch {:2}/{}  loss {:.4f}\n", run.steps, steps_in_a_run,
                       3.0 / (1 + run.steps));
  }
  if (run.steps == steps_in_a_run) {
    const auto code =
        static_cast<std::uint8_t>(variable(*run.attempt.launch, exit_variable).value_or(0));
    log += code == 0 ? "done\n" : "error: the loss has diverged\n";
    report.outcome = {.ending = Ending::exited, .exit_code = code, .at = now};
  } else if (const auto kill_at = run.attempt.kill_at; kill_at && now + time_to_spare >= *kill_at) {
    log += "notice received; checkpoint saved\n";
    report.outcome = {.ending = Ending::exited, .noticed = true, .at = now};
  }
  return report.outcome.has_value();
}

Result<std::vector<backends::Report>> Machines::reports() const {
  const std::scoped_lock lock(mutex_);
  std::vector<backends::Report> all;
  all.reserve(runs_.size());
  for (const auto& [id, run] : runs_) all.push_back(run.report);
  return all;
}

Result<backends::LogPiece> Machines::read_log(WorkloadId workload, std::int64_t offset,
                                              std::int64_t most) const {
  const std::scoped_lock lock(mutex_);
  const auto found = logs_.find(workload);
  if (found == logs_.end()) return backends::LogPiece{.next = offset};
  const std::string& log = found->second;
  std::string bytes = log.substr(std::min<std::size_t>(offset, log.size()), most);
  const std::int64_t next = offset + std::ssize(bytes);
  return backends::LogPiece{std::move(bytes), next, std::ssize(log)};
}

}  // namespace tenure::demo
