#include "two_labs.hpp"

namespace tenure::scheduler {
namespace {

using ::testing::ElementsAre;

// `a>b 2 recalled`.
std::vector<std::string> lines_of(Lab& lab) {
  constexpr std::array endings{" finished", " moved", " recalled", " killed"};
  std::vector<std::string> lines;
  for (const Loan& loan : lab.ledger()) {
    lines.push_back(fmt::format("{}>{} {}{}", loan.lender, loan.borrower,
                                static_cast<double>(loan.gpus.value) / 1000,
                                loan.ending ? endings.at(std::to_underlying(*loan.ending)) : ""));
  }
  return lines;
}

TEST(Ledger, LendsOnlyThePartAboveMinAndTheCommons) {
  Site site = two_labs();
  site.groups[0] = group("a", 3);
  Lab lab(site);
  const WorkloadId id = lab.run(with(gpus("b", 7), [](Request& it) { it.time_limit = 2h; }));
  EXPECT_THAT(lines_of(lab), ElementsAre("a>b 2"));
  EXPECT_EQ(lab.ledger()[0].expected_return, monday + 2h);
  EXPECT_EQ(lab.balances()[1].commons.gpus, one_gpu);
  lab.pass(1h);
  lab.finished(id);
  EXPECT_THAT(lines_of(lab), ElementsAre("a>b 2 finished"));
  EXPECT_EQ(lab.ledger()[0].end, monday + 1h);
}

TEST(Ledger, SplitsALoanAmongLendersInFractions) {
  Site site = two_labs(Preset::cautious);
  site.groups = {group("a", 3), group("b", 3), group("c", 2)};
  Lab lab(site);
  lab.run(gpus("c", 3));
  EXPECT_THAT(lines_of(lab), ElementsAre("a>c 0.9", "b>c 0.1"));
  EXPECT_EQ(lab.ledger()[0].expected_return, std::nullopt);
}

TEST(Ledger, SaysWhetherAVictimLeftInTime) {
  Lab lab(two_labs());
  lab.run(gpus("b", 4));
  const WorkloadId prompt = lab.run(gpus("b", 2));
  const WorkloadId slow = lab.run(gpus("b", 2));
  lab.run(gpus("a", 4));
  EXPECT_EQ(lab.balances()[0].lent, Resources{}) << "work under notice holds no loan";
  lab.left(prompt, false);
  lab.left(slow, true);
  EXPECT_THAT(lines_of(lab), ElementsAre("a>b 2 recalled", "a>b 2 killed"));
  EXPECT_THAT(lab.memory().pools[0].groups[0].repaid, ElementsAre(true, false));
}

TEST(Ledger, MovesWhatALenderNoLongerCovers) {
  Site site = two_labs();
  site.groups = {group("a", 4), group("b", 0), group("c", 3)};
  Lab lab(site);
  lab.run(gpus("b", 4));
  lab.run(gpus("a", 3));
  EXPECT_THAT(lines_of(lab), ElementsAre("a>b 3 moved", "a>b 1", "c>b 2"));
}

TEST(Ledger, EndsALoanWhenItsWorkBecomesGuaranteed) {
  Lab lab(two_labs());
  const WorkloadId first = lab.run(gpus("b", 4));
  const WorkloadId second = lab.run(gpus("b", 2));
  lab.finished(first);
  lab.decide();
  EXPECT_TRUE(lab.find(second)->progress.guaranteed);
  EXPECT_THAT(lines_of(lab), ElementsAre("a>b 2 moved"));
}

TEST(Ledger, RecordsWhatALoweredMinLeavesUnbacked) {
  Lab lab(two_labs(Preset::off));
  const WorkloadId id = lab.run(gpus("b", 4));
  Site site = two_labs(Preset::off);
  site.groups = {group("a", 7), group("b", 1)};
  ASSERT_TRUE(lab.reconfigure(site));
  lab.decide();
  EXPECT_EQ(lab.phase(id), Phase::running);
  EXPECT_FALSE(lab.find(id)->progress.guaranteed);
  EXPECT_EQ(lab.balances()[1].unbacked.gpus, one_gpu * 3);
}

TEST(Mins, ShrinkInProportionWhileCapacityIsLost) {
  Site site = two_labs();
  site.groups = {group("a", 6), group("b", 2)};
  Lab lab(site);
  ASSERT_TRUE(lab.set_condition({.node = "n", .faulty = {0, 1}}));
  EXPECT_EQ(lab.balances()[0].min.gpus, MilliGpu{4500});
  EXPECT_EQ(lab.balances()[1].min.gpus, MilliGpu{1500});
}

TEST(Restoring, KeepsANoticeAndTheClaimBehindIt) {
  Lab lab(two_labs());
  const WorkloadId borrower = lab.run(gpus("b", 8));
  const WorkloadId owner = lab.run(gpus("a", 2));
  Scheduler restored = Scheduler::restore(two_labs(), lab.memory(), lab.workloads()).value();
  restored.decide();
  EXPECT_TRUE(restored.take_changes().decisions.empty());
  EXPECT_THAT(restored.why(owner)->victims, ElementsAre(borrower));
  restored.left(borrower, false);
  restored.decide();
  EXPECT_EQ(restored.find(owner)->progress.phase, Phase::running);
}

TEST(Restoring, TreatsCardsThatHaveGoneAsLost) {
  Lab lab(two_labs());
  const WorkloadId id = lab.run(gpus("b", 4));
  Site smaller = two_labs();
  smaller.pools[0].nodes = {node("n", 2)};
  Scheduler restored = Scheduler::restore(smaller, lab.memory(), lab.workloads()).value();
  restored.decide();
  EXPECT_EQ(restored.find(id)->progress.evictions, 1);
  EXPECT_EQ(restored.why(id)->rule, Rule::too_big);
  EXPECT_EQ(restored.balances()[1].min.gpus, one_gpu);
}

}  // namespace
}  // namespace tenure::scheduler
