#include "simulator/simulate.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "base/file.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "cli/subjects.hpp"
#include "simulator/summary.hpp"

namespace tenure::cli {
namespace {

Result<simulator::Source> read_source(const std::string& path, Bytes limit) {
  std::string bytes = TRY(read_file(path, limit));
  return simulator::Source{printable(path), std::move(bytes)};
}

Result<simulator::Scenario> read_inputs(const Arguments& arguments) {
  std::optional<scheduler::Preset> lending;
  if (const auto word = arguments.find("--lending")) {
    lending = TRY(in_file("--lending", parse_word<scheduler::Preset>(*word)));
  }
  const simulator::Source file = TRY(read_source(arguments.text("FILE"), largest_yaml));
  std::optional<simulator::Source> trace;
  if (const auto path = arguments.find("--trace")) {
    trace = TRY(read_source(*path, simulator::largest_trace));
  }
  return read_scenario(file, trace, lending);
}

Result<simulator::History> play(const simulator::Scenario& scenario, const Arguments& arguments) {
  const auto path = arguments.find("--events");
  if (!path) return simulate(scenario);
  for (const char* input : {"FILE", "--trace"}) {
    if (std::error_code absent; std::filesystem::equivalent(*path, arguments.text(input), absent)) {
      return fail(Fault::invalid, "--events would overwrite {}, which is an input",
                  printable(*path));
    }
  }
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
  const simulator::Scenario scenario = TRY(read_inputs(arguments));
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
  return {"Planning",
          {{.name = "simulate",
            .summary = "Run the scheduler on a virtual clock, with no server",
            .parameters = {{"FILE", "a site file with nodes, and perhaps workloads and events"},
                           {"--trace CSV", "add the workloads in this file"},
                           {"--lending PRESET",
                            "off, cautious or open, in place of all that FILE says"},
                           {"--events JSONL", "write all that happens to this file, a line each"},
                           {"--json", "print the figures as JSON"}},
            .examples = {"tenure simulate scenario.yaml --events events.jsonl",
                         "tenure simulate site.yaml --trace jobs.csv --lending open"},
            .run = run_simulation}}};
}

}  // namespace tenure::cli
