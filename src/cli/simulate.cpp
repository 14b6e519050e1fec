#include "simulator/simulate.hpp"

#include <cerrno>
#include <fstream>

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/replays.hpp"
#include "cli/subjects.hpp"
#include "simulator/summary.hpp"

namespace tenure::cli {
namespace {

Result<simulator::History> play(const simulator::Scenario& scenario, const Arguments& arguments) {
  const auto path = arguments.find("--events");
  if (!path) return simulate(scenario);
  const auto unwritable = [&] {
    return fail(Fault::invalid, "cannot write {}: {}", printable(*path),
                std::generic_category().message(errno));
  };
  std::ofstream log(*path);
  if (!log) return unwritable();
  auto history = simulate(scenario, [&](const auto& line) { log << to_json_text(line) << '\n'; });
  log.close();
  if (!log) return unwritable();
  return history;
}

Result<int> run_simulation(const Arguments& arguments) {
  for (const char* output : {"--events", "--write-site"}) {
    TRY(check_output(arguments, output, {arguments.text("FILE"), arguments.text("--trace")}));
  }
  std::optional<scheduler::Preset> lending;
  if (const auto word = arguments.find("--lending")) lending = TRY(read_preset(*word));
  const simulator::Scenario scenario =
      TRY(read_replay(arguments, arguments.find("FILE"), arguments.find("--trace"), lending));
  print_assumptions(scenario.notes);
  if (!arguments.has("FILE") && !lending)
    print_assumptions({"Lending is open, so that every job fits; see --lending."});
  if (const auto path = arguments.find("--write-site"))
    TRY(write_output(*path, scenario.site_file));
  const simulator::History history = TRY(play(scenario, arguments));
  if (arguments.has("--json")) {
    fmt::print("{}\n", to_json_text(report_on(scenario, history), Layout::indented));
  } else {
    fmt::print("{}", summary_of(scenario, history));
  }
  return 0;
}

}  // namespace

Subject simulate_commands() {
  Subject planning{
      "Planning",
      {{.name = "simulate",
        .summary = "Run the scheduler on a virtual clock, with no server",
        .parameters =
            {{"[FILE]", "a site file with nodes, and perhaps workloads and events"},
             {"--trace HISTORY", "add the jobs of a trace, of sacct's output or of an SWF log"},
             gpus_option,
             {"--lending PRESET", "off, cautious or open, in place of all that FILE says"},
             {"--write-site FILE", "write the site file that was made, for editing"},
             {"--events JSONL", "write all that happens to this file, a line each"},
             {"--json", "print the figures as JSON"}},
        .examples = {"tenure simulate scenario.yaml --events events.jsonl",
                     "tenure simulate --trace sacct.txt --gpus 256 --write-site site.yaml",
                     "tenure simulate site.yaml --trace jobs.csv --lending open"},
        .run = run_simulation},
       compare_command()}};
  std::ranges::move(advice_commands(), std::back_inserter(planning.commands));
  return planning;
}

}  // namespace tenure::cli
