#include <gmock/gmock.h>

#include "simulator/summary.hpp"

namespace tenure::simulator {
namespace {

using namespace std::chrono_literals;

// b borrows all of a's Min for an hour, is evicted, and runs again once a is done.
class Reclaim : public testing::Test {
 protected:
  Scenario scenario_ = read_scenario({"s", R"(
pools: [{name: p, nodes: [{name: n, count: 2, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: p, min: {gpus: 8}}]}
  - {name: b, budgets: [{pool: p, min: {gpus: 8}}]}
  - {name: c}
workloads:
  - {id: big, group: b, at: 0, duration: 4h}
  - {id: owner, group: a, at: 1h, duration: 1h}
  - {id: huge, group: c, at: 4h, duration: 1h}
)"})
                           .value();
  History history_{
      .runs = {{0, one_gpu * 16, 0h, 1h, Happening::evicted, scheduler::Cause::reclaim},
               {1, one_gpu * 4, 1h, 2h, Happening::finished},
               {0, one_gpu * 16, 2h, 6h, Happening::finished}},
      .fates = {Happening::finished, Happening::finished, Happening::refused},
      .setbacks = {{2, Happening::refused, "too big"}},
      .end = 6h};
};

TEST_F(Reclaim, Figures) {
  const Report report = report_on(scenario_, history_);
  EXPECT_EQ(report.mean_wait, 1h);
  EXPECT_EQ(report.p95_wait, 2h);
  EXPECT_EQ(report.big_mean_wait, 2h);
  EXPECT_EQ(report.utilisation, 56.25);  // 4 + 32 of the 64 GPU-hours up to the last submission
  EXPECT_EQ(report.lost_work, 23.529);   // 16 of 68
  EXPECT_EQ(report.groups[0].occupancy, 87.5);  // lent for three hours, half used for one
  EXPECT_EQ(report.groups[1].occupancy, 75);
  EXPECT_FALSE(report.groups[2].occupancy);
  EXPECT_EQ(report.spread, 12.5);
}

TEST_F(Reclaim, Summary) {
  EXPECT_EQ(summary_of(scenario_, history_), R"(Simulated    6h on 16 GPUs
Workloads    3: 2 finished, 1 refused
Utilisation  56.2%, from 0s to 4h
Waits        mean 1h, 95% within 2h, longest 2h; over 8 GPUs, mean 2h
Evictions    1: 1 reclaim
Lost work    16.0 GPU-hours, against 68.0 that finished (23.5%)
Spread       12.5 points between the most and least occupied Min

GROUP  MIN  WORKLOADS  FINISHED  UTILISATION  OCCUPANCY  MEAN WAIT  95% WAIT  EVICTIONS  LOST WORK
a        8          1         1         6.2%      87.5%         0s        0s          0       0.0%
b        8          1         1        50.0%      75.0%         2h        2h          1      25.0%
c        0          1         0         0.0%          -          -         -          0          -

huge refused: too big
)");
}

TEST(Figures, NoWorkIsNoDivisionByZero) {
  const Report report = report_on(read_scenario({"s", "pools: [{name: p}]"}).value(), {});
  EXPECT_EQ(report.utilisation, 0);
  EXPECT_FALSE(report.mean_wait || report.lost_work || report.spread);
}

}  // namespace
}  // namespace tenure::simulator
