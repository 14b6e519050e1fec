#include "clocked_site.hpp"
#include "platform/integrity.hpp"
#include "platform/retention.hpp"
#include "platform/storage/doors.hpp"
#include "platform/usage/report.hpp"
#include "platform/workloads/workload.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> faults_of(ClockedSite& site) {
  return read_as<Integrity>(site.platform(), as_server,
                            [](const Read& read) { return check_integrity(read.db); })
      .value()
      .faults;
}

std::vector<std::int64_t> ids_in(ClockedSite& site) {
  std::vector<std::int64_t> ids;
  for (const Workload& one : site.get<std::vector<Workload>>("/workloads?all=true"))
    ids.push_back(one.id.value);
  return ids;
}

TEST(Clock, AJumpEitherWayLosesNothingAndCostsNothingNegative) {
  ClockedSite site("2025-03-10T00:00:00Z", two_labs);
  for (int count = 0; count < 6; ++count) site.call("POST", "/workloads", job("pb", 4, 1h));
  site.pass(30min);
  site.pass(-48h);
  site.call("POST", "/workloads", job("pa", 6, 1h));
  site.call("POST", "/workloads/1/cancel");
  site.pass(1min);
  site.restart();
  EXPECT_THAT(faults_of(site), IsEmpty());
  for (int step = 0; step < 8; ++step) site.pass(step == 0 ? 2400h : 1h);
  for (const Workload& one : site.get<std::vector<Workload>>("/workloads?all=true")) {
    EXPECT_EQ(one.state, one.id.value == 1 ? WorkloadState::cancelled : WorkloadState::succeeded);
  }
  EXPECT_EQ(ids_in(site).size(), 7);
  EXPECT_THAT(faults_of(site), IsEmpty());
  for (const Usage& row : site.get<UsageReport>("/usage?by=tier&from=2025-01-01T00:00:00Z").rows)
    EXPECT_GE(row.gpu_hours, 0);
}

TEST(Retention, AnArrayStaysWholeWhileOneOfItsTasksMust) {
  ClockedSite site("2025-03-10T00:00:00Z", two_labs + "retention: {ended_work: 1d}");
  site.call("POST", "/workloads", R"({"script": "#SBATCH -A pa -G 1 -a 1-3\ntrue"})");
  for (int step = 0; step < 3; ++step) site.pass(48h);
  ASSERT_TRUE(forget_the_old(site.platform(), {}));
  EXPECT_THAT(ids_in(site), ElementsAre(1, 2, 3));
}

TEST(Retention, OldWorkGoesUnlessItIsNeededAndItsUsageStays) {
  ClockedSite site("2025-03-10T00:00:00Z", two_labs);
  site.call("POST", "/workloads", job("pa", 1, 1h));
  site.call("POST", "/workloads", job("pa", 1, 1h));
  site.call("POST", "/workloads", R"({"script": "#SBATCH -A pa -G 1 -a 1-3\ntrue"})");
  site.call("POST", "/workloads", job("pb", 1, 2400h));
  site.call("POST", "/workloads", job("pa", 1, 1h, R"(, "dependency": "afterok:2:6")"));
  for (int step = 0; step < 3; ++step) site.pass(1h);
  site.pass(960h);
  const auto used = [&] { return site.get<UsageReport>("/usage?project=pa").total.gpu_hours; };
  const double before = used();
  ASSERT_TRUE(forget_the_old(site.platform(), {}));
  EXPECT_EQ(ids_in(site).size(), 7);

  site.call("PATCH", "/site", "retention: {ended_work: 30d, audit_log: 30d}");
  ASSERT_TRUE(forget_the_old(site.platform(), {}));
  EXPECT_THAT(ids_in(site), ElementsAre(2, 6, 7));
  EXPECT_GT(before, 2);
  EXPECT_EQ(used(), before);
  EXPECT_FALSE(site.call("GET", "/audit").contains("2025-03-10"));
  site.restart();
  for (int step = 0; step < 4; ++step) site.pass(1000h);
  EXPECT_EQ(site.get<Workload>("/workloads/7").state, WorkloadState::succeeded);
  ASSERT_TRUE(forget_the_old(site.platform(), {}));
  EXPECT_THAT(ids_in(site), ElementsAre(2, 6, 7));
  EXPECT_THAT(faults_of(site), IsEmpty());
}

}  // namespace
}  // namespace tenure::platform
