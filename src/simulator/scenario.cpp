#include "simulator/scenario.hpp"

#include <unordered_map>

#include "base/file.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "simulator/events.hpp"
#include "simulator/histories/past.hpp"
#include "simulator/histories/replay.hpp"
#include "simulator/workloads.hpp"
#include "site/compile.hpp"
#include "site/merge.hpp"

namespace tenure::simulator {
namespace {

using namespace std::chrono_literals;

constexpr Time default_start = std::chrono::sys_days{2024y / 1 / 1};  // a Monday

struct ScenarioFile : site::SiteFile {
  std::optional<Time> start;
  std::optional<Duration> until;
  std::vector<WorkloadEntry> workloads;
  std::vector<EventEntry> events;
  json::value expect;
};
BOOST_DESCRIBE_STRUCT(ScenarioFile, (site::SiteFile), (start, until, workloads, events, expect))

Result<scheduler::Site> read_site(const ScenarioFile& file, const YamlDocument& document) {
  const SourceLines lines = TRY(site::lines_by_name(document));
  scheduler::Site site = TRY(site::compile(file, lines));
  if (site.pools.empty())
    return document.lines.fail("pools", "a simulation needs a pool, with its nodes");
  TRY(site::check_capacity(site, lines));
  return site;
}

Result<> add_workloads(const ScenarioFile& file, const SourceLines& lines, Workloads& workloads) {
  const site::At list(lines, "workloads");
  std::unordered_map<std::string, std::size_t> entries;  // by the names they make
  for (std::size_t i = 0; i < file.workloads.size(); ++i) {
    const std::size_t before = workloads.so_far().size();
    TRY(workloads.add(file.workloads[i], list[i]));
    for (const Job& job : std::span(workloads.so_far()).subspan(before)) {
      if (const auto [first, is_new] = entries.try_emplace(job.name, i); !is_new) {
        return list[i].fail("the id {} is already used on line {}", in_quotes(job.name),
                            list[first->second].line());
      }
    }
  }
  return {};
}

void impose(scheduler::Preset lending, Scenario& scenario) {
  for (scheduler::Pool& pool : scenario.site.pools) pool.lending = lending_of(lending);
  for (scheduler::Group& group : scenario.site.groups) {
    for (scheduler::Budget& budget : group.budgets) budget.lending.reset();
  }
  for (Event& event : scenario.events) {
    if (auto* change = std::get_if<BudgetChange>(&event.change)) change->budget.lending.reset();
  }
}

std::vector<int> cards_of_nodes(const scheduler::Site& site) {
  std::vector<int> counts;
  for (const scheduler::Pool& pool : site.pools) {
    for (const scheduler::Node& node : pool.nodes)
      counts.push_back(static_cast<int>(node.devices.size()));
  }
  return counts;
}

Result<> add_replay(Replay replay, Scenario& scenario, Workloads& workloads) {
  const SourceLines no_lines;
  for (const auto& [line, entry] : replay.entries) {
    TRY(in_file(fmt::format("line {}", line), workloads.add(entry, site::At(no_lines))));
  }
  scenario.start = replay.start.value_or(scenario.start);
  scenario.notes = std::move(replay.notes);
  return {};
}

// What is in none of the formats may have been meant for any.
Result<> as_trace(Result<> read, std::string_view bytes) {
  if (read || lower_case(bytes.substr(0, 4096)).contains("duration")) return read;
  return fail(
      Fault::invalid,
      "{}. Nor is it in the Standard Workload Format, or output of sacct with its header. {}",
      read.error().message, sacct_advice());
}

// `add_history` gets the scenario once it has its site.
Result<Scenario> assemble(const Source& file, std::optional<scheduler::Preset> lending,
                          const std::function<Result<>(Scenario&, Workloads&)>& add_history) {
  const YamlDocument document = TRY(in_file(file.name, parse_yaml(file.bytes)));
  const ScenarioFile written = TRY(in_file(file.name, document.as<ScenarioFile>()));
  Scenario scenario{.site = TRY(in_file(file.name, read_site(written, document))),
                    .start = default_start,
                    .until = written.until,
                    .site_file = file.bytes};
  for (const site::Group& group : written.groups) {
    if (group.funding) scenario.funding[group.name] = *group.funding;
  }

  Workloads workloads(scenario.site);
  TRY(in_file(file.name, add_workloads(written, document.lines, workloads)));
  TRY(add_history(scenario, workloads));
  scenario.jobs = std::move(workloads).by_time();
  scenario.start = written.start.value_or(scenario.start);

  scenario.events = TRY(in_file(file.name, read_events(written.events, scenario, document.lines)));
  if (lending) impose(*lending, scenario);
  return scenario;
}

Result<Replay> read_alone(const Source& history, std::optional<std::int64_t> gpus) {
  if (auto foreign = TRY(read_foreign(history.bytes, {}, gpus))) return *std::move(foreign);
  Replay replay{.gpus = gpus.value_or(0)};
  const auto keep = [&](int line, WorkloadEntry entry) {
    if (!entry.group) entry.group = entry.project;
    entry.project = entry.pool = entry.queue = std::nullopt;
    entry.models.clear();
    replay.entries.emplace_back(line, std::move(entry));
    return Result<>{};
  };
  TRY(as_trace(read_trace(history.bytes, keep), history.bytes));
  if (!gpus)
    return fail(Fault::invalid,
                "a trace does not say how many GPUs there were; give --gpus, or a site file");
  return replay;
}

}  // namespace

Result<Scenario> read_scenario(const Source& file, const std::optional<Source>& trace,
                               std::optional<scheduler::Preset> lending) {
  return assemble(file, lending, [&](Scenario& scenario, Workloads& workloads) -> Result<> {
    if (!trace) return {};
    auto foreign =
        TRY(in_file(trace->name, read_foreign(trace->bytes, cards_of_nodes(scenario.site), {})));
    if (foreign) return in_file(trace->name, add_replay(*std::move(foreign), scenario, workloads));
    const SourceLines no_lines;  // `read_trace` adds the row's
    const auto add = [&](int /*line*/, const WorkloadEntry& entry) {
      return workloads.add(entry, site::At(no_lines));
    };
    return in_file(trace->name, as_trace(read_trace(trace->bytes, add), trace->bytes));
  });
}

Result<Scenario> scenario_for(const Source& history, std::optional<std::int64_t> gpus,
                              std::optional<scheduler::Preset> lending) {
  Replay replay = TRY(in_file(history.name, read_alone(history, gpus)));
  const Source site{"the site made for " + history.name,
                    site_for(replay, lending.value_or(scheduler::Preset::open))};
  return assemble(site, lending, [&](Scenario& scenario, Workloads& workloads) {
    return in_file(history.name, add_replay(std::move(replay), scenario, workloads));
  });
}

}  // namespace tenure::simulator
