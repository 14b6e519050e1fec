#include <gmock/gmock.h>

#include <random>

#include "site/compile.hpp"
#include "site/merge.hpp"

namespace tenure::site {
namespace {

constexpr const char* everything = R"(
pools:
  - name: main
    zone: building-3
    groups: [vision, 2024]
    lending: open
    terms: {never_lent: 50%, recall_at: 90, pace: 25% every 1m}
    grace: 1m
    longest_grace: 1h
    gpu_sharing: any
    reserve_after: 2h
    short_job: 30m
    ranking: {urgency: 10}
    prices: {spot: 0.3, on_demand: 2}
queues:
  - {name: urgent, priority: 100, preemptible: true, deserved_gpus: 4, models: [A100]}
plans:
  - {name: night, gpus: 8, queues: [urgent, default], timezone: Europe/Berlin, reap: no,
     windows: ["Mon-Fri 20:00-08:00"], default_time_limit: 1h, longest_time_limit: 7d}
groups:
  - name: vision
    funding: 3
    storage: 20Ti
    order: least_held
    budgets:
      - {pool: main, min: {gpus: 4, cpus: 8}, max: {gpus: 12}, for_workspaces: {gpus: 1},
         terms: {recall_at: never, pace: at once}}
  - {name: 2024, budgets: [{pool: main, min: {gpus: 2}}]}
projects:
  - {name: llm, group: vision, plan: night, per_user: {gpus: 2, cpus: 9}, user_quotas: {u: {gpus: 3}}}
  - {name: no, group: vision, parent: llm}
)";

// `text` applied to a live site that has `everything`, and one node of 8 GPUs in its first pool.
Result<scheduler::Site> applied(const std::string& text) {
  const SiteFile current =
      TRY(from_json_text<SiteFile>(to_json_text(TRY(merge({}, everything)).file), as_stored));
  const Merged merged = TRY(merge(current, text));
  scheduler::Site site = TRY(compile(merged.file, merged.lines));
  site.pools.front().nodes = {{.name = "n", .devices = std::vector<scheduler::Device>(8)}};
  TRY(check_capacity(site, merged.lines));
  return site;
}

TEST(Site, EveryKeyReachesTheScheduler) {
  using namespace std::chrono_literals;
  const scheduler::Site site = applied("").value();
  const scheduler::Pool& pool = site.pools.at(0);
  EXPECT_EQ(pool.zone, "building-3");
  EXPECT_THAT(pool.groups, testing::ElementsAre("vision", "2024"));
  EXPECT_EQ(std::tie(pool.lending.largest_loan, pool.lending.never_lent, pool.lending.recall_at),
            std::tuple(100, 50, 90));
  EXPECT_EQ(std::tie(pool.lending.pace->percent, pool.lending.pace->every), std::tuple(25, 1min));
  EXPECT_EQ(std::tie(pool.grace, pool.longest_grace, pool.reserve_after, pool.short_job),
            std::tuple(1min, 1h, 2h, 30min));
  EXPECT_EQ(pool.gpu_sharing, scheduler::GpuSharing::any);
  EXPECT_EQ(std::tie(pool.ranking.urgency, pool.ranking.backlog), std::tuple(10, 30));
  EXPECT_EQ(std::tie(pool.prices.spot, pool.prices.on_demand), std::tuple(0.3, 2));

  const scheduler::Queue& queue = site.queues.at(0);
  EXPECT_EQ(std::tie(queue.priority, queue.preemptible, queue.deserved),
            std::tuple(100, true, one_gpu * 4));
  const scheduler::Plan& plan = site.plans.at(0);
  EXPECT_EQ(plan.cap, (Resources{one_gpu * 8, MilliCpu::unlimited(), Bytes::unlimited()}));
  EXPECT_EQ(std::tie(plan.reap, plan.time_limits.by_default, plan.time_limits.longest),
            std::tuple(false, 1h, 168h));
  EXPECT_TRUE(plan.windows->open_at(parse_time("2027-01-01T19:00:00Z").value()));

  const scheduler::Budget& budget = site.groups.at(0).budgets.at(0);
  EXPECT_EQ(site.groups[0].order, scheduler::MemberOrder::least_held);
  EXPECT_EQ(std::tie(budget.min.gpus, budget.min.cpus, budget.max.gpus, budget.for_workspaces.gpus),
            std::tuple(one_gpu * 4, one_cpu * 8, one_gpu * 12, one_gpu));
  EXPECT_FALSE(budget.min.memory);
  EXPECT_EQ(budget.lending->never_lent, 50);
  EXPECT_FALSE(budget.lending->recall_at || budget.lending->pace);
  EXPECT_FALSE(site.groups.at(1).budgets.at(0).lending);

  EXPECT_EQ(site.projects.at(0).user_quotas.at("u"),
            (Resources{one_gpu * 3, one_cpu * 9, Bytes::unlimited()}));
  EXPECT_EQ(std::tie(site.projects.at(1).name, site.projects[1].parent), std::tuple("no", "llm"));
}

TEST(Site, OffMeansOffWhateverTermsAreKept) {
  EXPECT_EQ(applied("pools: [{name: main, lending: off}]")->pools[0].lending.never_lent, 100);
}

std::string stored(std::initializer_list<std::string> texts) {
  SiteFile file;
  for (const std::string& text : texts) file = merge(file, text).value().file;
  return to_json_text(file);
}

TEST(Merge, KeepsWhatIsOmitted) {
  const std::string budget = "groups: [{name: a, budgets: [{pool: p, ";
  const std::array<std::string, 4> cases[] = {
      {"other entries", "groups: [{name: a}]", "groups: [{name: b}]",
       "groups: [{name: a}, {name: b}]"},
      {"an empty list of entries", "groups: [{name: a}]",
       "groups: []\npools:", "groups: [{name: a}]"},
      {"a list of entries left blank", "groups: [{name: a}]", "groups:", "groups: [{name: a}]"},
      {"field by field", budget + "min: {gpus: 1, cpus: 2}, max: {gpus: 9}}]}]",
       budget + "min: {gpus: 3}}]}]", budget + "min: {gpus: 3, cpus: 2}, max: {gpus: 9}}]}]"},
      {"null removes", budget + "max: {gpus: 9}}]}]", budget + "max: null}]}]", budget + "}]}]"},
      {"words are replaced", "queues: [{name: q, models: [a, b]}]",
       "queues: [{name: q, models: [c]}]", "queues: [{name: q, models: [c]}]"},
      {"one user's quota goes", "projects: [{name: p, user_quotas: {u: {}, v: {}}}]",
       "projects: [{name: p, user_quotas: {u: null}}]",
       "projects: [{name: p, user_quotas: {v: {}}}]"},
      {"nodes are dropped", "", "pools: [{name: p, nodes: [{name: n}]}]", "pools: [{name: p}]"},
  };
  for (const auto& [name, before, change, after] : cases) {
    EXPECT_EQ(stored({before, change}), stored({after})) << name;
  }
}

TEST(Merge, ApplyingTwiceOrApplyingTheResultChangesNothing) {
  std::mt19937 random(1);
  for (int i = 0; i < 100; ++i) {
    const std::string change = fmt::format(
        "groups: [{{name: {}, funding: {}.{}, budgets: [{{pool: {}, min: {{gpus: {}m, memory: "
        "{}Mi}}}}]}}]",
        random() % 2 == 0 ? "vision" : "new", random() % 9, random() % 999,
        random() % 2 == 0 ? "main" : "other", random() % 9999, random() % 99'999);
    const std::string once = stored({everything, change});
    ASSERT_EQ(stored({everything, change, change}), once);
    ASSERT_EQ(stored({once}), once);
  }
}

TEST(Site, AWrongFileGetsItsLineAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"pools:\n- name: main\n  grase: 5",
       "line 3: pools[0]: unknown key 'grase'; did you mean 'grace'?"},
      {"pools:\n- name: main\n  lending: false", "line 3: pools[0].lending: unknown value 'false'"},
      {"pools:\n- name: main\n  grace: 5 min", "line 3: pools[0].grace: '5 min' is not a duration"},
      {"pools:\n- zone: a", "line 2: pools[0]: the key 'name' is missing"},
      {"pools:\n- name: main\n  groups:\n  - visoin",
       "line 4: pools[main].groups[0]: unknown group 'visoin'; did you mean 'vision'?"},
      {"pools: [{name: main, terms: {never_lent: 0.7}}]",
       "line 1: pools[main].terms.never_lent: '0.7' is not a whole percentage from 0% to 100%"},
      {"pools: [{name: main, terms: {pace: 10%}}]", "'10%' is not a pace"},
      {"pools: [{name: main, terms: {pace: 10% every 0s}}]", "at least 1s"},
      {"pools: [{name: main, ranking: {backlog: -1}}]", "-1 is outside the limits of 0 to 100"},
      {"pools: [{name: main, prices: {spot: -1}}]", "pools[main].prices.spot: -1 is outside"},
      {"groups:\n- name: a\n- name: a", "line 3: groups: 'a' is already listed on line 2"},
      {"groups:\n- name: a b", "line 2: groups[a b].name: 'a b' is not a name"},
      {"groups: [{name: \"a\\e[2J\"}]", R"(groups[a\x1b[2J].name: 'a\x1b[2J' is not a name)"},
      {"groups:\n- name: vision\n  budgets:\n  - {pool: main, max: {gpus: 3}}",
       "line 4: groups[vision].budgets[main].max.gpus: a Max of 3 is under the Min of 4"},
      {"groups:\n- name: vision\n  budgets:\n  - {pool: main, min: {gpus: 13}}",
       "line 4: groups[vision].budgets[main].max.gpus: a Max of 12 is under the Min of 13"},
      {"groups: [{name: 2024, budgets: [{pool: main, for_workspaces: {gpus: 3}}]}]",
       "3 is more than the whole Min of 2"},
      {"groups: [{name: a, budgets: [{pool: mian}]}]", "unknown pool 'mian'; did you mean 'main'?"},
      {"groups:\n- {name: a, budgets: [{pool: main, min: {gpus: 1}}]}\n"
       "- {name: b, budgets: [{pool: main, min: {gpus: 2}}]}\n"
       "- {name: c, budgets: [{pool: main, min: {gpus: 1}}]}",
       "line 3: groups[b].budgets[main].min: the Mins in pool main add up to 10 GPUs"},
      {"\ngroups: [{name: vision, budgets: [{pool: main, min: {gpus: 7}}]}]",
       "line 2: groups[vision].budgets[main].min: the Mins in pool main add up to 9 GPUs"},
      {"queues: [{name: default, priority: 1}]", "always has priority 0"},
      {"plans: [{name: p, queues: [urgnet]}]", "did you mean 'urgent'?"},
      {"plans:\n- name: p\n  timezone: CEST", "line 3: plans[p].timezone: 'CEST' is not an IANA"},
      {"plans:\n- name: p\n  windows:\n  - Mon 1:00-2:00\n  - Mon",
       "line 5: plans[p].windows[1]: cannot read"},
      {"plans: [{name: night, longest_time_limit: 5m}]", "1h is over the longest_time_limit of 5m"},
      {"projects: [{name: p}]", "line 1: projects[p]: the key 'group' is missing"},
      {"projects: [{name: llm, plan: nite}]", "unknown plan 'nite'"},
      {"projects:\n- {name: llm, parent: no}",
       "line 2: projects[llm].parent: the parents form a cycle: llm -> no -> llm"},
      {"projects:\n- {name: no, parent: no}",
       "line 2: projects[no].parent: the parents form a cycle"},
      {"workloads: []", "line 1: unknown key 'workloads'"},
  };
  for (const auto& [text, message] : cases) {
    const auto site = applied(text);
    EXPECT_THAT(site ? "accepted" : site.error().message, testing::HasSubstr(message)) << text;
  }
}

TEST(Site, CountsAreBounded) {
  std::string queues = "queues:\n";
  for (int i = 0; i < 255; ++i) queues += fmt::format("- name: q{}\n", i);
  EXPECT_EQ(applied(queues).error().message,
            "line 256: queues[q254]: 256 entries are over the limit of 255");

  std::string chain = "projects:\n- {name: p0, group: vision}\n";
  for (int i = 1; i < 18; ++i)
    chain += fmt::format("- {{name: p{}, group: vision, parent: p{}}}\n", i, i - 1);
  EXPECT_THAT(applied(chain).error().message,
              testing::HasSubstr("[p17].parent: its ancestors pass the limit of 16"));
}

}  // namespace
}  // namespace tenure::site
