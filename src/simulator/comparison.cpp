#include "simulator/comparison.hpp"

#include <algorithm>
#include <array>

#include "base/table.hpp"
#include "simulator/summary.hpp"

namespace tenure::simulator {
namespace {

using Value = std::optional<double>;

constexpr std::int64_t parts = 120;

std::vector<double> use_over_time(const Report& report, const History& history) {
  const auto from = static_cast<double>(report.measured_from.count());
  const double length = (static_cast<double>(report.measured_until.count()) - from) / parts;
  if (length <= 0 || !report.gpus) return {};
  const auto place_of = [&](Duration time) {
    return std::clamp<double>((static_cast<double>(time.count()) - from) / length, 0, parts);
  };
  std::vector<double> use(parts);
  for (const Run& run : history.runs) {
    const double begin = place_of(run.start);
    const double end = place_of(run.end.value_or(history.end));
    const double percent =
        100 * static_cast<double>(run.charge.value) / static_cast<double>(report.gpus.value);
    for (auto part = static_cast<int>(begin); part < end; ++part) {
      use[part] += percent * (std::min<double>(end, part + 1) - std::max<double>(begin, part));
    }
  }
  return use;
}

Value seconds(std::optional<Duration> time) { return time ? Value(time->count()) : std::nullopt; }

Value groups_that(Effect effect, const Alternative& one) {
  if (one.effects.empty()) return std::nullopt;
  return std::ranges::count(one.effects | std::views::values, effect);
}

std::string as_percent(double value) { return percent(value); }
std::string as_time(double value) { return roughly(Duration{static_cast<std::int64_t>(value)}); }
std::string as_count(double value) { return fmt::format("{:.0f}", value); }

constexpr std::array<Measure, 9> all_measures{{
    {"Utilisation", "GPU time of runs that finished, over all the GPUs' time",
     [](const Alternative& one) -> Value { return one.report.utilisation; }, as_percent},
    {"Mean wait", "From submission to the start of the run that finished",
     [](const Alternative& one) { return seconds(one.report.mean_wait); }, as_time},
    {"95% wait", "Only one job in twenty waited longer",
     [](const Alternative& one) { return seconds(one.report.p95_wait); }, as_time},
    {"Spread", "Points between the most and the least occupied Min",
     [](const Alternative& one) { return one.report.spread; }, as_count},
    {"Lost work", "GPU time of evicted runs, over that of runs that finished",
     [](const Alternative& one) { return one.report.lost_work; }, as_percent},
    {"Jobs refused", "They could never have started, and count in no wait",
     [](const Alternative& one) -> Value { return one.report.refused; }, as_count},
    {"Jobs unfinished", "They failed, or were still waiting at the end",
     [](const Alternative& one) -> Value { return one.report.failed + one.report.unfinished; },
     as_count},
    {"Groups that gain", "More of their jobs finish, or they wait clearly less than in the first",
     [](const Alternative& one) { return groups_that(Effect::gains, one); }, as_count},
    {"Groups that lose",
     "Fewer of their jobs finish, or they wait clearly longer than in the first",
     [](const Alternative& one) { return groups_that(Effect::loses, one); }, as_count},
}};

Table table_with(std::string corner, const Comparison& comparison) {
  std::vector<Column> columns{{std::move(corner)}};
  for (const Alternative& one : comparison.alternatives)
    columns.push_back({one.name, Align::right});
  return Table(std::move(columns));
}

}  // namespace

Effect effect_on(const Figures& before, const Figures& after) {
  if (before.finished != after.finished)
    return after.finished > before.finished ? Effect::gains : Effect::loses;
  const auto is_longer = [](std::optional<Duration> one, std::optional<Duration> other) {
    return one && other && *one > *other + *other / 10 + std::chrono::minutes{1};
  };
  if (is_longer(after.mean_wait, before.mean_wait)) return Effect::loses;
  return is_longer(before.mean_wait, after.mean_wait) ? Effect::gains : Effect::same;
}

void Comparison::add(std::string name, const Scenario& scenario, const History& played) {
  Alternative one{std::move(name), report_on(scenario, played)};
  one.use = use_over_time(one.report, played);
  for (const GroupFigures& after : one.report.groups) {
    const GroupFigures* before =
        alternatives.empty() ? nullptr : alternatives.front().report.of(after.group);
    if (before != nullptr) one.effects[after.group] = effect_on(*before, after);
  }
  alternatives.push_back(std::move(one));
}

std::span<const Measure> measures() { return all_measures; }

std::string table_of(const Comparison& comparison) {
  Table overall = table_with("", comparison);
  for (const Measure& measure : measures()) {
    std::vector<std::string> cells{std::string(measure.title)};
    for (const Alternative& one : comparison.alternatives)
      cells.push_back(measure.value(one).transform(measure.text).value_or("-"));
    overall.add(std::move(cells));
  }
  Table groups = table_with("MEAN WAIT", comparison);
  for (const GroupFigures& first : comparison.alternatives.front().report.groups) {
    std::vector<std::string> cells{first.group};
    for (const Alternative& one : comparison.alternatives) {
      const GroupFigures* own = one.report.of(first.group);
      const auto effect = one.effects.find(first.group);
      const bool differs = effect != one.effects.end() && effect->second != Effect::same;
      cells.push_back(
          own == nullptr
              ? "-"
              : fmt::format("{}{}{}", differs ? fmt::format("({}) ", to_word(effect->second)) : "",
                            own->refused > 0 ? fmt::format("{} refused, ", own->refused) : "",
                            roughly(own->mean_wait)));
    }
    groups.add(std::move(cells));
  }
  return overall.text() + "\n" + groups.text();
}

}  // namespace tenure::simulator
