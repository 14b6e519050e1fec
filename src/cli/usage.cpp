#include "base/table.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "http/url.hpp"
#include "platform/usage/allowances.hpp"
#include "platform/usage/report.hpp"
#include "simulator/summary.hpp"

namespace tenure::cli {
namespace {

using platform::Usage;

std::string figure(double value) { return fmt::format("{:.1f}", value); }
std::string money(double value) { return fmt::format("{:.2f}", value); }

std::string usage_text(const platform::UsageReport& report) {
  std::vector<Column> columns{{"FROM"}, {"NAME"}};
  for (const char* title : {"GPU-HOURS", "GUARANTEED", "BORROWED", "SPOT", "ON-DEMAND", "CPU-HOURS",
                            "GIB-HOURS", "COST", "MEAN WAIT"}) {
    columns.push_back({title, Align::right});
  }
  Table table(std::move(columns));
  const auto add = [&](Time from, const Usage& row, std::string_view nameless) {
    table.add({to_text(from).substr(0, 10), row.name.empty() ? std::string(nameless) : row.name,
               figure(row.gpu_hours), figure(row.guaranteed), figure(row.borrowed),
               figure(row.spot), figure(row.on_demand), figure(row.cpu_hours),
               figure(row.storage_gib_hours), money(row.cost), simulator::roughly(row.mean_wait)});
  };
  for (const auto& [from, rows] : report.periods.empty()
                                      ? std::vector{platform::UsagePeriod{report.from, report.rows}}
                                      : report.periods) {
    for (const Usage& row : rows) add(from, row, "(shared volumes)");
  }
  add(report.from, report.total, "(all)");
  std::string text = table.text();
  if (report.utilisation)
    text += fmt::format("That is {:.1f}% of the site's GPUs.\n", *report.utilisation);
  if (report.spread)
    text +=
        fmt::format("The most and the least used Min are {:.0f} points apart.\n", *report.spread);
  return text + simulated_note(report.simulated);
}

Result<int> usage(const Arguments& arguments) {
  std::string query = query_of(arguments, {"--by", "--per", "--group", "--project", "--user"});
  for (const std::string name : {"from", "until"}) {
    const std::string time = arguments.text("--" + name);
    if (time.empty()) continue;
    const bool is_day = time.size() == std::string_view("2026-09-01").size();
    query += fmt::format("{}{}={}", query.empty() ? '?' : '&', name,
                         http::escape(is_day ? time + "T00:00:00Z" : time));
  }
  if (!arguments.has("--csv")) return show(arguments, {"GET", "/usage" + query}, usage_text);
  if (arguments.has("--json")) return fail(Fault::invalid, "give --csv or --json, and not both");
  fmt::print("{}", TRY(send({"GET", "/usage.csv" + query})));
  return 0;
}

std::string allowances_text(const std::vector<platform::ProjectAllowance>& all) {
  if (all.empty()) return "No project of yours has an allowance.\n";
  Table table(
      {{"PROJECT"}, {"GPU-HOURS", Align::right}, {"COST", Align::right}, {"STATE"}, {"RENEWS"}});
  for (const platform::ProjectAllowance& one : all) {
    const auto of = [](std::optional<double> allowed) {
      return allowed ? fmt::format(" of {}", *allowed) : "";
    };
    table.add({one.project, figure(one.used_gpu_hours) + of(one.gpu_hours),
               money(one.used_cost) + of(one.cost), std::string(to_word(one.state)),
               local_time(one.renews_at)});
  }
  return table.text();
}

}  // namespace

Subject usage_commands() {
  return {"Usage",
          {{"usage",
            "Show GPU-, CPU- and storage-hours, and their cost",
            {{"--by KEY", "group, project, user or tier (default: group)"},
             {"--per STEP", "day or month, in UTC"},
             {"--from TIME", "A day, or a time in RFC 3339 (default: the start of this term)"},
             {"--until TIME", "Likewise, and left out itself (default: now)"},
             {"--group NAME", "Only this group's"},
             {"--project NAME", "Only this project's"},
             {"--user NAME", "Only this user's"},
             {"--csv", "Print CSV instead"},
             json_flag},
            {"tenure usage", "tenure usage --by project --per month --from 2026-01-01 --csv"},
            usage},
           {"allowances",
            "Show what projects may use in this term, and have used",
            {json_flag},
            {"tenure allowances"},
            [](const Arguments& arguments) {
              return show(arguments, {"GET", "/allowances"}, allowances_text);
            }}}};
}

}  // namespace tenure::cli
