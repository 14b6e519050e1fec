#include "forecast/forecast.hpp"

#include <gmock/gmock.h>

#include "forecast/durations.hpp"
#include "simulator/scenario.hpp"

namespace tenure::forecast {
namespace {

using namespace std::chrono_literals;
using scheduler::Request;

const Request whole_node{.group = "a", .user = "ada", .gpus = one_gpu * 8};

class Forecast : public testing::Test {
 protected:
  void submit(const Request& request) {
    ASSERT_TRUE(scheduler.submit(WorkloadId{++last}, request));
    scheduler.decide();
  }

  Start start_of_last(bool is_out_of_time = false) {
    const WorkloadId id{last};
    return starts_of(scheduler, experience, {&id, 1}, [&] { return is_out_of_time; }).at(id);
  }

  simulator::Scenario scenario =
      simulator::read_scenario({"site",
                                "pools: [{name: main, nodes: [{name: n, gpus: 8}]}]\n"
                                "groups: [{name: a, budgets: [{pool: main, min: {gpus: 8}}]}]"})
          .value();
  Time now = scenario.start;
  scheduler::Scheduler scheduler{scenario.site, now};
  Experience experience;
  std::int64_t last = 0;
};

TEST_F(Forecast, AddsUpTheLikeWorkThatIsAhead) {
  for (int run = 0; run < 30; ++run) experience.add_run(whole_node, now, 1h);
  for (int count = 0; count < 4; ++count) submit(whole_node);
  const Start start = start_of_last();
  EXPECT_FALSE(start.doubt);
  EXPECT_GE(start.likely, now + 3h);
  EXPECT_LE(start.likely, now + 3h + 10min);
  EXPECT_LT(start.earliest, start.likely);
  EXPECT_GT(start.latest, start.likely);
}

TEST_F(Forecast, GoesByALimitWhenNothingHasEnded) {
  Request limited = whole_node;
  limited.time_limit = 2h;
  submit(limited);
  submit(whole_node);
  EXPECT_EQ(start_of_last().likely, now + 2h);
}

TEST_F(Forecast, NeverBeginsBeforeTheWindowThatItWaitsFor) {
  scenario = simulator::read_scenario({"site", scenario.site_file + R"(
queues: [{name: nights}]
plans: [{name: late, queues: [nights], windows: ["Mon 20:00-24:00"]}]
projects: [{name: p, group: a, plan: late}])"})
                 .value();
  scheduler = scheduler::Scheduler(scenario.site, now);
  submit({.project = "p", .queue = "nights", .gpus = one_gpu});
  EXPECT_EQ(start_of_last().earliest, now + 20h);
}

TEST_F(Forecast, SaysSoWhenItCannotTell) {
  submit(whole_node);
  submit(whole_node);
  EXPECT_EQ(start_of_last().doubt, Doubt::no_end);
  EXPECT_FALSE(start_of_last().likely);
  EXPECT_EQ(start_of_last(true).doubt, Doubt::too_much);
  EXPECT_TRUE(likely_ends(scheduler, experience).empty());
}

TEST_F(Forecast, WorkThatHasOutlastedTheShortRunsIsTakenForALongOne) {
  for (int run = 0; run < 25; ++run)
    experience.add_run(whole_node, now, run % 5 == 0 ? 600min : 5min);
  submit(whole_node);
  EXPECT_EQ(likely_ends(scheduler, experience).at(WorkloadId{1}), now + 5min);
  scheduler.advance(now + 1h);
  EXPECT_EQ(likely_ends(scheduler, experience).at(WorkloadId{1}), now + 10h);
}

TEST_F(Forecast, ThousandsOfShortJobsTakeNoLongerThanTheirSum) {
  for (int run = 0; run < 300; ++run) experience.add_run(whole_node, now, 10s);
  for (int count = 0; count <= 1080; ++count) submit(whole_node);
  EXPECT_LE(start_of_last().likely, now + 3h + 20min);
}

TEST_F(Forecast, ABatchIsLikeItsOwnRunsMoreThanLikeLastWeeks) {
  const Time last_week = now - 168h;
  for (int run = 0; run < 100; ++run) experience.add_run(whole_node, last_week, 9h);
  for (int run = 0; run < 5; ++run) experience.add_run(whole_node, now, 1min);
  Durations durations(experience, {}, now);
  EXPECT_EQ(durations.draw({whole_node, now}, 0s, 0.1), 1min);
  EXPECT_EQ(durations.draw({whole_node, last_week}, 0s, 0.9), 9h);
}

TEST_F(Forecast, AUsersOwnRunsComeBeforeTheGroups) {
  Request other = whole_node;
  other.user = "bob";
  for (int run = 0; run < 10; ++run) experience.add_run(whole_node, now, 1h);
  for (int run = 0; run < 50; ++run) experience.add_run(other, now, 9h);
  Durations durations(experience, {}, now);
  EXPECT_EQ(durations.draw({whole_node, now}, 0s, 0.5), 1h);
  other.user = "new";
  EXPECT_EQ(durations.draw({other, now}, 0s, 0.5), 9h);
}

}  // namespace
}  // namespace tenure::forecast
