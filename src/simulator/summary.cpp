#include "simulator/summary.hpp"

#include "base/json.hpp"
#include "base/quantity.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace tenure::simulator {
namespace {

constexpr std::size_t most_named = 5;

std::string fates(const Figures& figures) {
  std::string text = fmt::format("{}: {} finished", figures.workloads, figures.finished);
  for (const auto& [count, fate] : {std::pair{figures.refused, "refused"},
                                    {figures.failed, "failed"},
                                    {figures.cancelled, "cancelled"},
                                    {figures.unfinished, "unfinished"}}) {
    if (count > 0) text += fmt::format(", {} {}", count, fate);
  }
  return text;
}

std::string waits(const Figures& figures) {
  std::string text = fmt::format("mean {}, 95% within {}, longest {}", roughly(figures.mean_wait),
                                 roughly(figures.p95_wait), roughly(figures.longest_wait));
  if (figures.big_mean_wait) text += "; over 8 GPUs, mean " + roughly(figures.big_mean_wait);
  return text;
}

std::string evictions(const Figures& figures) {
  std::string text = std::to_string(figures.evictions);
  for (std::string_view before = ": "; const auto& [cause, count] : figures.evictions_by_cause) {
    text += fmt::format("{}{} {}", std::exchange(before, ", "), count, cause);
  }
  return text;
}

std::string overall(const Report& report) {
  Table table({{}, {}});
  table.add({"Simulated", fmt::format("{} on {} GPUs", roughly(report.end), to_text(report.gpus))});
  table.add({"Workloads", fates(report)});
  table.add(
      {"Utilisation", fmt::format("{}, from {} to {}", percent(report.utilisation),
                                  roughly(report.measured_from), roughly(report.measured_until))});
  if (report.mean_wait) table.add({"Waits", waits(report)});
  table.add({"Evictions", evictions(report)});
  table.add({"Lost work",
             fmt::format("{:.1f} GPU-hours, against {:.1f} that finished ({})",
                         report.lost_gpu_hours, report.gpu_hours, percent(report.lost_work))});
  if (report.spread) {
    table.add({"Spread", fmt::format("{:.1f} points between the most and least occupied Min",
                                     *report.spread)});
  }
  return table.text();
}

std::string by_group(const Report& report) {
  std::vector<Column> columns{{"GROUP"}};
  for (const char* title : {"MIN", "WORKLOADS", "FINISHED", "UTILISATION", "OCCUPANCY", "MEAN WAIT",
                            "95% WAIT", "EVICTIONS", "LOST WORK"}) {
    columns.push_back({title, Align::right});
  }
  Table table(std::move(columns));
  for (const GroupFigures& group : report.groups) {
    table.add({group.group, to_text(group.min_gpus), std::to_string(group.workloads),
               std::to_string(group.finished), percent(group.utilisation), percent(group.occupancy),
               roughly(group.mean_wait), roughly(group.p95_wait), std::to_string(group.evictions),
               percent(group.lost_work)});
  }
  return table.text();
}

std::string setbacks(const Scenario& scenario, const History& history) {
  std::string text;
  for (std::size_t named = 0; const Setback& setback : history.setbacks) {
    if (named++ == most_named) {
      return text +
             fmt::format("--events has the other {}.\n", history.setbacks.size() - most_named);
    }
    text += fmt::format("{} {}: {}\n", scenario.jobs[setback.job].name, to_word(setback.event),
                        printable(setback.reason));
  }
  return text;
}

std::string unfinished(const Scenario& scenario, const History& history, std::size_t count) {
  if (count == 0) return {};
  std::vector<std::string_view> names;
  for (std::size_t job = 0; names.size() < std::min(count, most_named); ++job) {
    if (!history.fates[job]) names.emplace_back(scenario.jobs[job].name);
  }
  const std::string others = fmt::format("{} more", count - names.size());
  if (count > names.size()) names.emplace_back(others);
  const std::string which = listed(names, "and");
  switch (history.stop) {
    case Stop::until: return fmt::format("Unfinished at 'until': {}.\n", which);
    case Stop::settled:
      return fmt::format("Left waiting, with nothing more to happen: {}.\n", which);
    case Stop::endless: break;
  }
  return fmt::format(
      "Stopped after weeks in which nothing ended. Unfinished: {}.\n"
      "Evicted work starts again from zero, so a job that is longer than its window "
      "never ends.\n",
      which);
}

}  // namespace

std::string roughly(std::optional<Duration> time) {
  using namespace std::chrono;
  if (!time) return "-";
  if (*time >= days{1}) return to_text(round<hours>(*time));
  return to_text(*time >= hours{1} ? round<minutes>(*time) : *time);
}

std::string percent(std::optional<double> figure) {
  return figure ? fmt::format("{:.1f}%", *figure) : "-";
}

std::string summary_of(const Scenario& scenario, const History& history) {
  const Report report = report_on(scenario, history);
  const std::string notes =
      setbacks(scenario, history) + unfinished(scenario, history, report.unfinished);
  return overall(report) + "\n" + by_group(report) + (notes.empty() ? "" : "\n" + notes);
}

}  // namespace tenure::simulator
