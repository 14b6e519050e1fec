#include "clocked_site.hpp"
#include "platform/notifications/inbox.hpp"
#include "platform/planning/review.hpp"
#include "platform/storage/doors.hpp"
#include "platform/usage/allowances.hpp"
#include "platform/usage/report.hpp"
#include "platform/workloads/workload.hpp"
#include "site/site_file.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

void count_allowances(ClockedSite& site) {
  ASSERT_TRUE(write_as(site.platform(), as_server, [](const Write& write) -> Result<> {
    return heed_allowances(write, TRY(all_allowances(write)));
  }));
  site.pass(1s);
}

std::vector<Occasion> told(ClockedSite& site) {
  std::vector<Occasion> kinds;
  for (const Notification& one : site.get<Inbox>("/notifications").notifications)
    kinds.insert(kinds.begin(), one.kind);
  return kinds;
}

TEST(Term, ASpentAllowanceStartsNothingUntilTheNext) {
  ClockedSite site("2025-06-30T00:00:00Z", two_labs);
  site.call(
      "PATCH", "/site",
      "projects: [{name: pa, allowance: {gpu_hours: 10}}, {name: under, group: a, parent: pa}]");
  site.call("POST", "/workloads", job("under", 2, 8h));
  for (int hour = 0; hour < 6; ++hour) {
    site.pass(1h);
    count_allowances(site);
  }
  EXPECT_THAT(told(site), ElementsAre(Occasion::allowance_low, Occasion::allowance_spent));
  site.call("POST", "/workloads", job("under", 1, 8h));
  site.restart();
  site.pass(1min);
  EXPECT_EQ(site.get<Workload>("/workloads/1").state, WorkloadState::running);
  EXPECT_THAT(site.call("GET", "/workloads/2/why"),
              HasSubstr("Project pa has spent its allowance"));
  site.pass(3h);
  site.pass(16h);
  EXPECT_EQ(site.get<Workload>("/workloads/2").state, WorkloadState::waiting);
  count_allowances(site);
  EXPECT_NE(site.get<Workload>("/workloads/2").state, WorkloadState::waiting);
}

TEST(Term, DeletingAProjectGivesNoAllowanceBack) {
  ClockedSite site("2025-06-01T00:00:00Z", two_labs);
  site.call(
      "PATCH", "/site",
      "projects: [{name: pa, allowance: {gpu_hours: 1}}, {name: under, group: a, parent: pa}]");
  site.call("POST", "/workloads", job("under", 2, 1h));
  for (int hour = 0; hour < 3; ++hour) site.pass(1h);
  site.call("DELETE", "/projects/under");
  EXPECT_EQ(site.get<std::vector<ProjectAllowance>>("/allowances").at(0).state,
            AllowanceState::spent);
}

TEST(Term, TheHistoryHasEachSizeAndTheLimitThatWasAskedFor) {
  ClockedSite site("2025-06-01T00:00:00Z",
                   two_labs + "queues: [{name: default, default_time_limit: 1m}]");
  site.call("POST", "/workloads", job("pa", 6, 4h, R"(, "time_limit": "9h")"));
  site.pass(1s);
  site.pass(2h);
  site.call("POST", "/workloads/1/resize", R"({"gpus": 1})");
  for (int step = 0; step < 4; ++step) site.pass(step < 2 ? 10s : 4h);
  site.call("POST", "/review/propose");
  const simulator::Report replay =
      site.get<MinReview>("/review").proposal.value_or(Proposal{}).today;
  EXPECT_EQ(replay.finished, 2);
  EXPECT_NEAR(replay.gpu_hours, site.get<UsageReport>("/usage").total.gpu_hours, 0.1);
}

MilliGpu min_of(ClockedSite& site, const std::string& group) {
  return site.get<site::Group>("/groups/" + group)
      .budgets.at(0)
      .min.value_or(site::Amounts{})
      .gpus.value_or(MilliGpu{});
}

// Only b has work, and more than its Min.
void run_a_term(ClockedSite& site) {
  ASSERT_TRUE(review_if_due(site.platform()));
  for (int count = 0; count < 30; ++count) site.call("POST", "/workloads", job("pb", 1, 1h));
  for (int hour = 0; hour < 12; ++hour) site.pass(1h);
  ASSERT_TRUE(review_if_due(site.platform()));
  ASSERT_FALSE(site.get<MinReview>("/review").proposal);
  site.pass(24h);
  ASSERT_TRUE(review_if_due(site.platform()));
}

TEST(Term, AnAutomaticReviewAppliesItselfOnceAndWithinItsBounds) {
  ClockedSite site("2025-06-30T00:00:00Z", two_labs + "term: {review: automatic}");
  run_a_term(site);
  ASSERT_TRUE(review_if_due(site.platform()));
  EXPECT_EQ(min_of(site, "a"), one_gpu * 5);
  EXPECT_EQ(min_of(site, "b"), one_gpu * 7);
  EXPECT_EQ(std::ranges::count(told(site), Occasion::review), 1);
}

TEST(Term, AManualReviewWaitsAndIsRefusedOnceAMinHasChanged) {
  ClockedSite site("2025-06-30T00:00:00Z", two_labs);
  run_a_term(site);
  EXPECT_EQ(min_of(site, "b"), one_gpu * 6);
  site.call("PATCH", "/site", "groups: [{name: b, budgets: [{pool: default, min: {gpus: 5}}]}]");
  EXPECT_THAT(site.ask("POST", "/review/apply").body,
              HasSubstr("the Min of b in default is no longer 6"));
  EXPECT_EQ(min_of(site, "a"), one_gpu * 6);
  site.call("POST", "/review/propose");
  site.call("POST", "/review/apply");
  EXPECT_EQ(min_of(site, "a") + min_of(site, "b"), one_gpu * 11);
  EXPECT_GT(min_of(site, "b"), one_gpu * 7);
}

}  // namespace
}  // namespace tenure::platform
