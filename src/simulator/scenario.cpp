#include "simulator/scenario.hpp"

#include <unordered_map>

#include "base/file.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "simulator/events.hpp"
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

}  // namespace

Result<Scenario> read_scenario(const Source& file, const std::optional<Source>& trace,
                               std::optional<scheduler::Preset> lending) {
  const YamlDocument document = TRY(in_file(file.name, parse_yaml(file.bytes)));
  const ScenarioFile written = TRY(in_file(file.name, document.as<ScenarioFile>()));
  Scenario scenario{.site = TRY(in_file(file.name, read_site(written, document))),
                    .start = written.start.value_or(default_start),
                    .until = written.until};

  Workloads workloads(scenario.site);
  TRY(in_file(file.name, add_workloads(written, document.lines, workloads)));
  if (trace) TRY(in_file(trace->name, workloads.add_trace(trace->bytes)));
  scenario.jobs = std::move(workloads).by_time();

  scenario.events = TRY(in_file(file.name, read_events(written.events, scenario, document.lines)));
  if (lending) impose(*lending, scenario);
  return scenario;
}

}  // namespace tenure::simulator
