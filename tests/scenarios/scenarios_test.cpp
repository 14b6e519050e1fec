// Runs every scenario in this folder, and holds it to its `expect` block.

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>

#include "base/file.hpp"
#include "base/yaml.hpp"
#include "simulator/simulate.hpp"

namespace tenure::simulator {
namespace {

const std::filesystem::path folder = "tests/scenarios";

using Second = std::int64_t;

struct Holding {
  Second at = 0;
  std::string group;
  MilliGpu gpus;
};
BOOST_DESCRIBE_STRUCT(Holding, (), (at, group, gpus))

// `refused`, `failed` and `unfinished` are complete even when left out.
struct Expect {
  std::map<std::string, std::vector<Second>> starts;
  std::map<std::string, std::vector<Second>> notices;
  std::optional<int> evictions;
  std::map<std::string, Second> refused;
  std::map<std::string, Second> failed;
  std::vector<Holding> running;
  std::vector<std::string> unfinished;
};
BOOST_DESCRIBE_STRUCT(Expect, (),
                      (starts, notices, evictions, refused, failed, running, unfinished))

struct File {
  Expect expect;
};
BOOST_DESCRIBE_STRUCT(File, (), (expect))

Result<Expect> read_expect(const std::string& text) {
  const YamlDocument document = TRY(parse_yaml(text));
  TRY(from_json<File>(document.root, {.ignore_unknown = true, .scalars_as_text = true}));
  return from_json<Expect>(document.root.at("expect"), {.scalars_as_text = true});
}

// The questions that `wanted` asks, answered from what happened.
Expect observed(const Expect& wanted, const Scenario& scenario, const History& history,
                const std::vector<LogLine>& log) {
  Expect seen{.running = wanted.running};
  for (const auto& [id, times] : wanted.starts) seen.starts[id];
  for (const auto& [id, times] : wanted.notices) seen.notices[id];
  if (wanted.evictions)
    seen.evictions = std::ranges::count(log, Happening::evicting, &LogLine::event);
  for (const LogLine& line : log) {
    const std::string id = line.id.value_or("");
    const Second t = line.t.count();
    if (line.event == Happening::started && seen.starts.contains(id)) seen.starts[id].push_back(t);
    if (line.event == Happening::evicting && seen.notices.contains(id))
      seen.notices[id].push_back(t);
    if (line.event == Happening::refused) seen.refused[id] = t;
    if (line.event == Happening::failed) seen.failed[id] = t;
  }
  for (Holding& holding : seen.running) {
    const Duration at{holding.at};
    holding.gpus = {};
    for (const Run& run : history.runs) {
      const bool runs = run.start <= at && at < run.end.value_or(Duration::max());
      if (runs && scenario.jobs[run.job].request.group == holding.group) holding.gpus += run.charge;
    }
  }
  for (std::size_t job = 0; job < scenario.jobs.size(); ++job) {
    if (!history.fates[job]) seen.unfinished.push_back(scenario.jobs[job].name);
  }
  std::ranges::sort(seen.unfinished);
  return seen;
}

std::vector<std::string> scenario_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".yaml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

using Scenarios = testing::TestWithParam<std::string>;

TEST_P(Scenarios, GoAsExpected) {
  const std::string path = folder / (GetParam() + ".yaml");
  const std::string text = read_file(path, largest_yaml).value();
  const auto scenario = read_scenario({path, text});
  ASSERT_TRUE(scenario) << scenario.error().message;
  auto wanted = read_expect(text);
  ASSERT_TRUE(wanted) << wanted.error().message;
  std::ranges::sort(wanted->unfinished);

  std::vector<LogLine> log;
  const auto history = simulate(*scenario, [&](const LogLine& line) { log.push_back(line); });
  ASSERT_TRUE(history) << history.error().message;

  EXPECT_EQ(to_json_text(observed(*wanted, *scenario, *history, log)), to_json_text(*wanted))
      << "to see what happened: tenure simulate " << path << " --events /dev/stdout";
}

INSTANTIATE_TEST_SUITE_P(All, Scenarios, testing::ValuesIn(scenario_names()), [](auto info) {
  std::ranges::replace(info.param, '-', '_');
  return info.param;
});

}  // namespace
}  // namespace tenure::simulator
