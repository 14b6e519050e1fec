#include "base/quantity.hpp"
#include "two_labs.hpp"

namespace tenure::scheduler {
namespace {

using ::testing::HasSubstr;

Site strict_site() {
  Site site = two_labs(Preset::cautious);
  site.pools[0].nodes[0].cpus = one_cpu * 32;
  site.pools.push_back(
      {.name = "own", .groups = {"b"}, .gpu_sharing = GpuSharing::none, .nodes = {node("m", 2)}});
  site.groups[1].budgets[0].max.gpus = one_gpu * 5;
  site.queues = {{.name = "night"}, {.name = "brief", .time_limits = {.longest = 1h}}};
  site.plans = {{.name = "small",
                 .cap = {one_gpu * 3, MilliCpu::unlimited(), Bytes::unlimited()},
                 .queues = {"night"}},
                {.name = "old", .models = {"V100"}}};
  site.projects = {{.name = "top", .group = "a", .plan = "small"},
                   {.name = "sub", .group = "a", .parent = "top"},
                   {.name = "retro", .group = "a", .plan = "old"},
                   {.name = "class",
                    .group = "a",
                    .per_user = {one_gpu, MilliCpu::unlimited(), Bytes::unlimited()}}};
  return site;
}

Request spot(Duration max_wait, int max_requeues) {
  return {.group = "a", .tier = Tier::spot, .auto_queue = AutoQueue{max_wait, max_requeues}};
}

TEST(Refusals, NameTheCauseAndStoreNothing) {
  using enum Fault;
  const std::vector<std::tuple<Request, Fault, std::string>> cases{
      {gpus("a", 1.5), invalid, "gpus is 1.5, and must be a whole number or a fraction of one"},
      {gpus("a", -1), invalid, "cannot be negative"},
      {{.group = "a", .workers = 0}, invalid, "workers is 0, and must be 1 to 4096"},
      {{.group = "a", .workers = 4096, .memory = largest_quantity.memory}, invalid, "in all"},
      {{.group = "a", .gpu_memory = {1024}}, invalid, "gpus is 0"},
      {spot(90min, 1), invalid, "max_wait is 1h30m, and must be 1 to 12 whole hours"},
      {spot(0h, 1), invalid, "max_wait is 0s"},
      {spot(13h, 1), invalid, "max_wait is 13h"},
      {spot(12h, 4), invalid, "max_requeues is 4, and must be 0 to 3"},
      {spot(1h, -1), invalid, "max_requeues is -1"},
      {{.project = "tpo"}, invalid, "did you mean 'top'?"},
      {{.group = "a", .queue = "nigt"}, invalid, "did you mean 'night'?"},
      {gpus("a", 9), refused,
       "a worker asks for 9 GPUs, and the nodes of pool main have at most 8"},
      {{.group = "a", .cpus = one_cpu * 33},
       refused,
       "33 CPUs, and the nodes of pool main have at most 32"},
      {{.group = "a", .workers = 3, .gpus = one_gpu * 4}, refused, "hold 2 of them"},
      {gpus("a", 6), refused,
       "at most 5.2 in pool main: its Min of 4, the commons of 0 and loans of 1.2"},
      {{.group = "a", .protected_ = true, .gpus = one_gpu * 5},
       refused,
       "no loans, since it is protected"},
      {gpus("b", 6), refused, "6 GPUs, and the Max of group b in pool main is 5"},
      {{.project = "sub", .gpus = one_gpu * 4},
       refused,
       "the cap of plan small on project top is 3"},
      {{.project = "class", .user = "u", .gpus = one_gpu * 2},
       refused,
       "user 'u' in project class is 1"},
      {{.project = "retro", .gpus = one_gpu}, refused, "plan old allows only the GPU model 'V100'"},
      {{.group = "a", .gpus = one_gpu, .models = {"H100"}},
       refused,
       "the choice in this pool is 'A100'"},
      {{.group = "a", .gpus = {100}, .gpu_memory = {81LL << 30}},
       refused,
       "81Gi, and the largest card"},
      {{.group = "a", .queue = "night"}, refused, "only for projects whose plan binds it"},
      {{.group = "a", .queue = "brief", .time_limit = 2h},
       refused,
       "queue brief allows at most 1h"},
      {{.group = "a", .grace = 1h}, refused, "pool main allows at most 10m"},
      {{.group = "a", .pool = "own"}, refused, "pool own is dedicated to b"},
      {{.group = "b", .pool = "own", .gpus = {500}}, refused, "does not share cards"},
      {{.group = "a", .tier = Tier::on_demand, .gpus = one_gpu},
       refused,
       "the commons, which is 0"},
  };
  Lab lab(strict_site());
  for (const auto& [request, fault, message] : cases) {
    const Result<> answer = lab.submit({1}, request);
    ASSERT_FALSE(answer) << message;
    EXPECT_EQ(answer.error().fault, fault) << message;
    EXPECT_THAT(answer.error().message, HasSubstr(message));
    EXPECT_TRUE(lab.take_changes().workloads.empty()) << message;
  }
}

TEST(Refusals, SpareWorkThatOnlyWaitsForANode) {
  Lab lab(two_labs());
  ASSERT_TRUE(lab.set_condition({.node = "n", .down = true}));
  const WorkloadId id = lab.run(gpus("a", 8));
  EXPECT_EQ(lab.why(id)->rule, Rule::too_big);
  ASSERT_TRUE(lab.set_condition({.node = "n"}));
  lab.decide();
  EXPECT_EQ(lab.phase(id), Phase::running);
}

TEST(Defaults, ComeFromTheQueueThenThePlans) {
  Site site = strict_site();
  site.plans[0].time_limits.by_default = 3h;
  Lab lab(site);
  const auto limit = [&](const Request& request) {
    return lab.find(lab.run(request))->request.time_limit;
  };
  EXPECT_EQ(limit({.group = "a"}), std::nullopt);
  EXPECT_EQ(limit({.project = "sub"}), 3h);
  EXPECT_EQ(limit({.project = "sub", .queue = "brief"}), 1h);
  EXPECT_EQ(limit({.project = "sub", .time_limit = 5h}), 5h);
  EXPECT_EQ(limit({.project = "sub", .kind = Kind::workspace}), std::nullopt);
}

TEST(Amounts, DoNotOverflowOnNodesWithoutLimits) {
  Lab lab(two_labs());
  const Request huge{
      .group = "a", .cpus = largest_quantity.cpus, .memory = largest_quantity.memory};
  for (int i = 0; i < 300; ++i) lab.run(huge);
  EXPECT_GT(lab.balances()[0].use.memory, Bytes{});
  EXPECT_EQ(lab.phase({1}), Phase::running);
  EXPECT_EQ(lab.phase({300}), Phase::waiting);
}

TEST(Reconfiguring, RefusesMinsPastCapacityAndLosingWhatIsInUse) {
  Lab lab(two_labs());
  lab.run(gpus("b", 1));
  Site site = two_labs();
  site.groups[0] = group("a", 5);
  EXPECT_THAT(lab.reconfigure(site).error().message,
              HasSubstr("add up to 9 GPUs, past its capacity of 8"));
  site.groups.pop_back();
  EXPECT_THAT(lab.reconfigure(site).error().message, HasSubstr("workload 1 has not ended"));
  EXPECT_EQ(lab.balances()[0].min.gpus, one_gpu * 4);
}

}  // namespace
}  // namespace tenure::scheduler
