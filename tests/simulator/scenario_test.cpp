#include "simulator/scenario.hpp"

#include <gmock/gmock.h>

#include "base/json.hpp"

namespace tenure::simulator {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

const std::string small_site = R"(pools: [{name: main, nodes: [{name: n, count: 2, gpus: 8}]}]
groups: [{name: a}, {name: b}]
projects: [{name: p, group: a}]
)";

Result<Scenario> read(const std::string& more, const std::string& trace = "id,duration") {
  return read_scenario({"s.yaml", small_site + more}, Source{"t.csv", trace});
}

std::string error_of(const Result<Scenario>& scenario) {
  return scenario ? "accepted" : scenario.error().message;
}

std::string jobs_of(const Result<Scenario>& scenario) {
  if (!scenario) return error_of(scenario);
  std::string text;
  for (const Job& job : scenario->jobs) text += fmt::format("{}@{} ", job.name, job.at.count());
  return text;
}

TEST(Scenario, JobsComeByTimeThenInTheOrderWritten) {
  EXPECT_EQ(
      jobs_of(read(
          "workloads:\n- {id: x, count: 3, every: 5, group: a, duration: 1}\n"
          "- {id: y, at: 5, group: b, duration: 1}\n- {id: z, count: 1, group: b, duration: 1}",
          "id,group,at,duration\nt,a,5,1\nt,a,0,1")),
      "x1@0 z1@0 t@0 x2@5 y@5 t@5 x3@10 ");
}

TEST(Scenario, ARowMeansWhatAnEntryMeans) {
  const auto scenario = read(
      "workloads: [{id: x, project: p, at: 1m, duration: 2h, tier: spot, protected: true, workers: "
      "2,"
      " gpus: 0.5, memory: 1Gi, models: [A, B], auto_queue: {max_wait: 2h, max_requeues: 1}}]",
      "Duration;id;project;at;tier;protected;workers;gpus;memory;models;auto queue;queue\r\n"
      "7200;x;p;60;spot;TRUE;2.0;500m;1024Mi;A| B|A;{max_wait: 2h, max_requeues: 1};\r\n");
  ASSERT_EQ(jobs_of(scenario), "x@60 x@60 ");
  EXPECT_EQ(to_json_text(scenario->jobs[1].request), to_json_text(scenario->jobs[0].request));
  EXPECT_EQ(scenario->jobs[1].duration, 2h);
  EXPECT_EQ(scenario->jobs[1].request.group, "a");
}

TEST(Scenario, NodesHaveCardsThenMigInstances) {
  const auto scenario = read_scenario({"s",
                                       "pools: [{name: p, nodes: [{name: n, gpus: 1, model: A,"
                                       " mig: [{model: A-1g, size: 0.142, count: 7}]}]}]"});
  const scheduler::Node& node = scenario.value().site.pools.at(0).nodes.at(0);
  EXPECT_EQ(node.name, "n");
  EXPECT_TRUE(node.cpus.is_unlimited());
  ASSERT_EQ(node.devices.size(), 8);
  EXPECT_EQ(node.devices[0], (scheduler::Device{"A"}));
  EXPECT_EQ(node.devices[7], (scheduler::Device{.model = "A-1g", .size = {142}}));
}

TEST(Scenario, APresetGivenBesideTheFileRulesAllLending) {
  const auto scenario = read_scenario({"s", R"(pools: [{name: p, terms: {never_lent: 0}}]
groups: [{name: a, budgets: [{pool: p, lending: open}]}]
events: [{at: 1, budget: {group: a, pool: p, lending: open}}])"},
                                      {}, scheduler::Preset::off);
  EXPECT_EQ(scenario.value().site.pools[0].lending.never_lent, 100);
  EXPECT_FALSE(scenario->site.groups[0].budgets[0].lending);
  EXPECT_FALSE(std::get<BudgetChange>(scenario->events[0].change).budget.lending);
}

TEST(Scenario, AWrongEntryGetsItsLine) {
  const std::string one = "workloads:\n- {id: x, duration: 1, ";
  const std::string event = one + "group: a}\nevents:\n- {at: 5, ";
  const std::pair<std::string, const char*> cases[] = {
      {"untl: 5", "s.yaml: line 4: unknown key 'untl'; did you mean 'until'?"},
      {one + "}", "line 5: workloads[0]: a workload needs a 'project' or a 'group'"},
      {one + "project: p, group: b}", "project 'p' belongs to 'a', not to 'b'"},
      {one + "group: a, queue: defualt}", "did you mean 'default'?"},
      {one + "group: a, gpus: 1.5}", "line 5: workloads[0]: gpus is 1.5"},
      {one + "group: a, count: 0}", "0 is outside the limits of 1 to 2000000"},
      {one + "group: a, count: 1000, every: 365d}", "limit of 100 years"},
      {one + "group: a, count: 2}\n- {id: x2, group: a, duration: 1}",
       "line 6: workloads[1]: the id 'x2' is already used on line 5"},
      {event + "}", "line 7: events[0]: an event has 'at' and one action"},
      {event + "cancel: x, promote: x}", "but this has 2"},
      {event + "cancel: y}", "line 7: events[0].cancel: unknown workload 'y'"},
      {event + "node_down: n3}", "unknown node 'n3'; did you mean 'n1'?"},
      {event + "card_down: {node: n1, card: 8}}", "8 is outside the limits of 0 to 7"},
      {event + "resize: {id: x, workers: 0}}", "workers is 0"},
      {event + "maintenance: {node: n1, until: 5}}", "second 5 is not after the start"},
      {event + "budget: {group: a, pool: main, min: {gpus: 2}, max: {gpus: 1}}}",
       "line 7: events[0].budget.max.gpus: a Max of 1 is under the Min of 2"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(error_of(read(text)), HasSubstr(message));
}

TEST(Scenario, WrongNodesGetTheirLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"{name: n, count: 2}\n  - {name: n2}",
       "line 5: pools[p].nodes[n2]: the site already has a node named 'n2'"},
      {"{name: n, gpus: 65}",
       "line 4: pools[p].nodes[n].gpus: 65 is outside the limits of 0 to 64"},
      {"{name: n, count: 2000000000}", "limits of 1 to 100000"},
      {"{name: n, gpus: 1, gpu_memory: 0}", "it cannot be 0"},
      {"{name: n, mig: [{model: m, size: 1}]}", "1 is not a part of a card"},
  };
  for (const auto& [node, message] : cases) {
    const auto scenario =
        read_scenario({"s", fmt::format("pools:\n- name: p\n  nodes:\n  - {}", node)});
    EXPECT_THAT(error_of(scenario), HasSubstr(message));
  }
  EXPECT_EQ(error_of(read_scenario({"s", ""})),
            "s: pools: a simulation needs a pool, with its nodes");
}

TEST(Trace, ABadRowGetsItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"y,a,soon,1", "t.csv: line 3: duration: 'soon' is not a duration"},
      {"y,a,,1", "t.csv: line 3: duration: the cell is empty"},
      {"y,c,1,1", "t.csv: line 3: group: unknown group 'c'"},
      {"y,a,1,-1", "t.csv: line 3: gpus: '-1' is negative"},
      {"y,a,1,2.5", "t.csv: line 3: gpus is 2.5"},
      {"y,a,1", "t.csv: line 3: the row has 3 cells"},
  };
  for (const auto& [row, message] : cases) {
    EXPECT_THAT(error_of(read("", std::string("id,group,duration,gpus\nx,a,1,1\n") + row)),
                HasSubstr(message));
  }
  EXPECT_THAT(error_of(read("events: [{at: 1, cancel: x}]", "id,group,duration\nx,a,1\nx,a,1")),
              HasSubstr("several workloads are named 'x'"));
}

}  // namespace
}  // namespace tenure::simulator
