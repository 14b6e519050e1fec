// The virtual clock and the event log, with the real scheduler.

#include <gmock/gmock.h>

#include "base/json.hpp"
#include "simulator/simulate.hpp"

namespace tenure::simulator {
namespace {

const std::string one_card = R"(
pools: [{name: p, lending: open, nodes: [{name: n, gpus: 1}]}]
groups: [{name: a, budgets: [{pool: p, min: {gpus: 1}}]}, {name: b}]
)";

// `SECOND EVENT ID, ` for each line of the log, then why the run stopped.
std::string story(const std::string& more) {
  const auto scenario = read_scenario({"s", one_card + more});
  if (!scenario) return scenario.error().message;
  std::string text;
  const auto history = simulate(*scenario, [&](const LogLine& line) {
    text += fmt::format("{} {} {}, ", line.t.count(), to_word(line.event), line.id.value_or("-"));
  });
  return history ? text + std::string(to_word(history->stop)) : history.error().message;
}

std::string reclaim(int duration, int stop_takes) {
  return fmt::format(
      "workloads:\n- {{id: x, group: b, gpus: 1, duration: {}, stop_takes: {}}}\n"
      "- {{id: y, group: a, gpus: 1, at: 10, duration: 1000}}\nuntil: 100\n",
      duration, stop_takes);
}

TEST(Clock, PlaysEachSecondInOrder) {
  const std::string x = "workloads: [{id: x, group: a, gpus: 1, duration: 10}]\n";
  const std::string started = "0 started x, ";
  const std::array<std::string, 3> cases[] = {
      {"a victim that leaves at once", reclaim(99, 0),
       "10 evicting x, 10 evicted x, 10 started y, until"},
      {"one that is killed", reclaim(99, 50), "10 evicting x, 40 evicted x, 40 started y, until"},
      {"one that is done as it must leave", reclaim(15, 5),
       "10 evicting x, 15 finished x, 15 started y, until"},
      {"one that is cancelled under notice", reclaim(99, 50) + "events: [{at: 12, cancel: x}]",
       "10 evicting x, 12 cancelled x, 12 started y, until"},
      {"until is the last second", x + "until: 10", "10 finished x, settled"},
      {"and no later one", x + "until: 9", "until"},
      {"ends come before events", x + "events: [{at: 10, cancel: x}]",
       "10 finished x, 10 ignored x, settled"},
      {"a refused budget", x + "events: [{at: 1, budget: {group: b, pool: p, min: {gpus: 1}}}]",
       "1 ignored -, 10 finished x, settled"},
      {"a rerun", x + "events: [{at: 20, rerun: x}]",
       "10 finished x, 20 started x, 30 finished x, settled"},
      {"a resize", x + "events: [{at: 5, resize: {id: x, gpus: 0.5}}]",
       "5 evicting x, 5 evicted x, 5 started x, 15 finished x, settled"},
      {"a card that fails",
       x + "events: [{at: 5, card_down: {node: n, card: 0}}, {at: 7, card_up: {node: n, card: 0}}]",
       "5 evicting x, 5 evicted x, 7 started x, 17 finished x, settled"},
      {"maintenance", x + "events: [{at: 1, maintenance: {node: n, from: 5, until: 100d}}]",
       "5 evicting x, 5 evicted x, 8640000 started x, 8640010 finished x, settled"},
      {"a node that never returns", x + "events: [{at: 5, node_down: n}]",
       "5 evicting x, 5 evicted x, settled"},
      {"no duration", "workloads: [{id: x, group: a, gpus: 1, duration: 0}]",
       "0 finished x, settled"},
  };
  for (const auto& [name, text, rest] : cases) EXPECT_EQ(story(text), started + rest) << name;

  EXPECT_EQ(story(x + "events: [{at: 3, cancel: x}, {at: 0, cancel: x}]"),
            "0 ignored x, 0 started x, 3 cancelled x, settled")
      << "events come before arrivals";
}

TEST(Clock, StopsOnlyWhatWouldNeverEnd) {
  const std::string nights = R"(
queues: [{name: q}]
plans: [{name: nights, queues: [q], windows: ["Mon-Sun 20:00-08:00"]}]
projects: [{name: j, group: a, plan: nights}]
workloads:
  - {id: reaped, project: j, queue: q, gpus: 1, duration: 13h}
  - {id: slow, group: b, cpus: 1, duration: 365d}
)";
  EXPECT_THAT(story(nights), testing::AllOf(testing::HasSubstr("31536000 finished slow"),
                                            testing::EndsWith("endless")));
}

TEST(Clock, LogsInTheFixedForm) {
  std::vector<std::string> lines;
  const auto keep = [&](const LogLine& line) { lines.push_back(to_json_text(line)); };
  ASSERT_TRUE(simulate(read_scenario({"s", one_card + reclaim(99, 0)}).value(), keep));
  lines.resize(3);
  EXPECT_THAT(lines,
              testing::ElementsAre(
                  R"({"t":0,"event":"started","id":"x","placement":[{"node":"n","gpus":[0]}]})",
                  R"({"t":10,"event":"evicting","id":"x","cause":"reclaim","for":"y"})",
                  R"({"t":10,"event":"evicted","id":"x"})"));
}

}  // namespace
}  // namespace tenure::simulator
