#include "two_labs.hpp"

namespace tenure::scheduler {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

std::vector<std::string> flags_of(const Explanation& explanation) {
  std::vector<std::string> flags;
  for (const Suggestion& suggestion : explanation.suggestions) flags.push_back(suggestion.flags);
  return flags;
}

TEST(Why, ListsWhatIsOnOffer) {
  Site site = two_labs(Preset::cautious);
  site.pools[0].nodes = {node("n1", 8), node("n2", 8)};
  site.groups = {group("vision", 8), group("nlp", 4), group("robotics", 4)};
  Lab lab(site);
  lab.run(gpus("vision", 8));
  lab.run(gpus("vision", 0.4));
  const WorkloadId id = lab.run(gpus("vision", 4));
  const Explanation why = lab.why(id).value();
  EXPECT_EQ(why.rule, Rule::loan);
  EXPECT_EQ(why.reason,
            "Group vision uses 8.4 of its Min of 8 GPUs, and this needs to borrow 4. "
            "On offer is only 2: 0.8 from nlp and 1.2 from robotics.");
  EXPECT_THAT(flags_of(why), ElementsAre("--gpus 2", "--tier spot"));
}

TEST(Why, ShrinksCpusWithGpusWhereTheyAreShortToo) {
  Site site = two_labs();
  site.pools[0].nodes[0].cpus = one_cpu * 16;
  Lab lab(site);
  lab.run({.group = "a", .gpus = one_gpu * 6, .cpus = one_cpu * 12});
  const WorkloadId id = lab.run({.group = "a", .gpus = one_gpu * 4, .cpus = one_cpu * 8});
  EXPECT_THAT(flags_of(*lab.why(id)), ElementsAre("--gpus 2 --cpus 4"));
}

TEST(Why, OffersALoanToProtectedWork) {
  Lab lab(two_labs());
  lab.run(gpus("a", 4));
  const Explanation why =
      *lab.why(lab.run(with(gpus("a", 1), [](Request& it) { it.protected_ = true; })));
  EXPECT_THAT(why.reason, HasSubstr("It is protected, so it takes no loan"));
  EXPECT_THAT(flags_of(why), Contains("--unprotected"));
}

TEST(Why, PointsToAnotherModelOrPool) {
  Site site = two_labs();
  site.pools[0].nodes = {node("x", 4, "H100"), node("y", 4)};
  site.pools.push_back({.name = "annex", .nodes = {node("z", 4, "H100")}});
  Lab lab(site);
  const auto on_h100 = [](Request& it) { it.models = {"H100"}; };
  lab.run(with(gpus("b", 4), on_h100));
  const Explanation why = *lab.why(lab.run(with(gpus("a", 4), on_h100)));
  EXPECT_EQ(why.rule, Rule::room);
  EXPECT_THAT(why.reason, HasSubstr("no room for 4 GPUs on H100"));
  EXPECT_THAT(flags_of(why), ElementsAre("--model A100", "--pool annex"));
}

TEST(Why, NamesTheLimitWithItsNumbers) {
  Site site = two_labs();
  site.groups[0].budgets[0].max.gpus = one_gpu * 5;
  Lab lab(site);
  lab.run(gpus("a", 4));
  const Explanation why = *lab.why(lab.run(gpus("a", 2)));
  EXPECT_EQ(why.rule, Rule::max);
  EXPECT_EQ(why.reason,
            "The Max of group a in pool main is 5 GPUs, with 4 in use, and this needs 2.");
}

TEST(Why, SaysHowShortWorkMayPassAReservation) {
  Site site = two_labs();
  site.groups = {{"a"}};
  Lab lab(site);
  lab.run(with(gpus("a", 4), [](Request& it) { it.time_limit = 14h; }));
  lab.run(gpus("a", 8));
  lab.pass(4h);
  const Explanation why = *lab.why(lab.run(gpus("a", 1)));
  EXPECT_EQ(why.rule, Rule::reservation);
  EXPECT_THAT(why.reason, HasSubstr("reserved for workload 2 (8 GPUs), which has waited 4h"));
  EXPECT_THAT(flags_of(why), Contains("--time-limit 9h"));
}

TEST(Why, NamesMaintenance) {
  Lab lab(two_labs());
  ASSERT_TRUE(lab.set_condition({.node = "n", .maintenance = {{monday + 1h, monday + 2h}}}));
  const Explanation why =
      *lab.why(lab.run(with(gpus("a", 1), [](Request& it) { it.time_limit = 3h; })));
  EXPECT_EQ(why.rule, Rule::maintenance);
  EXPECT_THAT(flags_of(why), Contains("--time-limit 54m"));
}

TEST(DryRun, NamesTheVictimsAndChangesNothing) {
  Lab lab(two_labs());
  lab.run(gpus("b", 4));
  const WorkloadId borrower = lab.run(gpus("b", 4));
  lab.take_changes();
  const Explanation dry = lab.dry_run(gpus("a", 2)).value();
  EXPECT_EQ(dry.outlook, Outlook::claims);
  EXPECT_TRUE(dry.guaranteed);
  EXPECT_THAT(dry.victims, ElementsAre(borrower));
  EXPECT_EQ(lab.phase(borrower), Phase::running);
  EXPECT_TRUE(lab.take_changes().workloads.empty());
}

TEST(DryRun, SuggestsWhatWouldNotBeRefused) {
  const Explanation dry = Lab(two_labs(Preset::off)).dry_run(gpus("a", 8)).value();
  EXPECT_EQ(dry.outlook, Outlook::refused);
  EXPECT_THAT(flags_of(dry), ElementsAre("--gpus 4", "--tier spot"));
}

TEST(Occupancy, CountsByModelAndSize) {
  Site site = two_labs();
  site.pools[0].nodes = {node("big", 8), node("small", 2, "T4")};
  Lab lab(site);
  lab.run(gpus("a", 5));
  lab.run(with(gpus("b", 0.25), [](Request& it) { it.models = {"T4"}; }));
  const Occupancy view = lab.occupancy("main").value();
  EXPECT_EQ(view.largest_worker, one_gpu * 3);
  EXPECT_EQ(view.on_demand_stock, one_gpu);
  EXPECT_THAT(view.models,
              ElementsAre(Field(&Stock::free, one_gpu * 3), Field(&Stock::used, MilliGpu{250})));
  EXPECT_THAT(view.sizes, ElementsAre(Field(&SizeClass::gpus, 8), Field(&SizeClass::gpus, 2)));
  EXPECT_THAT(view.nodes[1].occupants, ElementsAre(Field(&Occupant::group, "b")));
}

TEST(Lanes, AreInTheOrderOfService) {
  Site site = two_labs();
  site.queues = {{.name = "high", .priority = 10}};
  Lab lab(site);
  lab.run(gpus("a", 4));
  lab.run(gpus("b", 4));
  const WorkloadId plain = lab.run(gpus("a", 1));
  const WorkloadId high = lab.run(with(gpus("a", 1), [](Request& it) { it.queue = "high"; }));
  const WorkloadId promoted = lab.run(gpus("b", 1));
  ASSERT_TRUE(lab.promote(promoted));
  const Lanes lanes = lab.lanes("main").value();
  const auto is = [](WorkloadId id) { return Field(&QueueEntry::workload, id); };
  EXPECT_THAT(lanes.express, ElementsAre(is(promoted)));
  EXPECT_THAT(lanes.standard, ElementsAre(is(high), is(plain)));
  EXPECT_EQ(lanes.standard[0].rule, Rule::express_lane);
}

TEST(Windows, CountDownAndLetWorkMoveOutOfReach) {
  Site site = two_labs();
  site.queues = {{.name = "night"}};
  const auto windows = WeeklyWindows::parse("UTC", std::array{std::string("Mon-Sun 22:00-06:00")});
  site.plans = {{.name = "nights", .queues = {"night"}, .windows = windows.value()}};
  site.projects = {{.name = "p", .group = "a", .plan = "nights"}};
  Lab lab(site);
  const Request request{.project = "p", .queue = "night", .gpus = one_gpu};
  const WorkloadId moved = lab.run(request);
  const WorkloadId reaped = lab.run(request);
  ASSERT_TRUE(lab.move_to_default_queue(moved));
  EXPECT_EQ(lab.windows()[0].changes, monday + 6h);
  EXPECT_THAT(lab.windows()[0].running, ElementsAre(reaped));
  lab.pass(6h);
  lab.left(reaped, false);
  EXPECT_EQ(lab.phase(moved), Phase::running);
  EXPECT_THAT(lab.why(reaped)->reason, HasSubstr("The next opens in 16h"));
  EXPECT_THAT(flags_of(*lab.why(reaped)), Contains("--queue default"));
}

}  // namespace
}  // namespace tenure::scheduler
