#include <random>

#include "clocked_site.hpp"
#include "platform/usage/report.hpp"
#include "platform/workloads/workload.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;

const Time february = parse_time("2025-02-01T00:00:00Z").value();

void use_at_random(ClockedSite& site, int seed) {
  std::mt19937 random(seed);
  constexpr std::array sizes{0.25, 1.0, 2.0, 4.0, 6.0};
  constexpr std::array extras{
      "", "", "", R"(, "workers": 2)", R"(, "tier": "spot")", R"(, "tier": "on_demand")"};
  // What the site refuses is of no account.
  for (int submitted = 0, step = 0; step < 120; ++step) {
    const std::string some =
        fmt::format("/workloads/{}", submitted - static_cast<int>(random() % 6));
    switch (random() % 12) {
      case 0: site.ask("POST", some + "/cancel"); break;
      case 1: site.ask("POST", some + "/rerun"); break;
      case 2: site.ask("POST", some + "/resize", R"({"gpus": 1})"); break;
      case 3: site.restart(Duration{random() % 7200}); break;
      default:
        const std::string wanted =
            job(random() % 3 == 0 ? "pa" : "pb", sizes.at(random() % sizes.size()),
                Duration{60 + random() % 20'000}, extras.at(random() % extras.size()));
        submitted += site.ask("POST", "/workloads", wanted).status == 201 ? 1 : 0;
    }
    site.pass(Duration{random() % 2400});
  }
  for (const Workload& one : site.get<std::vector<Workload>>("/workloads")) {
    site.ask("POST", fmt::format("/workloads/{}/cancel", one.id.value));
  }
  while (!site.get<std::vector<Workload>>("/workloads").empty()) site.pass(1min);
}

// GPU-hours and cost, worked out from the attempts alone.
struct Reckoning {
  std::map<std::pair<bool, std::string>, double> hours;  // by whether in February, and project
  double cost = 0;
  int evictions = 0;
  int across_months = 0;

  void add(const Workload& workload, const Attempt& attempt) {
    const Time end = attempt.ended_at.value_or(Time::max());
    const Time cut = std::clamp(february, attempt.placed_at, end);
    const auto hours_in = [&](Duration time) {
      return static_cast<double>(time.count() * attempt.each.gpus.value *
                                 std::ssize(attempt.placement)) /
             3.6e6;
    };
    hours[{false, workload.project}] += hours_in(cut - attempt.placed_at);
    hours[{true, workload.project}] += hours_in(end - cut);
    constexpr std::array prices{0.0, 0.5, 2.0};
    cost += prices.at(std::to_underlying(workload.tier)) * hours_in(end - attempt.placed_at);
    evictions += attempt.notice && attempt.notice->cause <= scheduler::Cause::spot ? 1 : 0;
    across_months += attempt.placed_at < february && february < end ? 1 : 0;
  }
};

class UsageProperty : public testing::TestWithParam<int> {};

TEST_P(UsageProperty, IsTheSumOverAttemptsAcrossEvictionsRestartsAndTheEndOfAMonth) {
  ClockedSite site("2025-01-31T00:00:00Z", two_labs);
  use_at_random(site, GetParam());
  Reckoning expected;
  for (const Workload& workload : site.get<std::vector<Workload>>("/workloads?all=true")) {
    for (const Attempt& attempt :
         site.get<std::vector<Attempt>>(fmt::format("/workloads/{}/attempts", workload.id.value))) {
      expected.add(workload, attempt);
    }
  }
  EXPECT_GT(expected.evictions, 0);
  EXPECT_GT(expected.across_months, 0);

  const auto monthly = site.get<UsageReport>("/usage?by=project&per=month");
  ASSERT_EQ(monthly.periods.size(), 2);
  double all = 0;
  for (const auto& [from, rows] : monthly.periods) {
    ASSERT_EQ(rows.size(), 2);
    for (const Usage& row : rows) {
      EXPECT_NEAR(row.gpu_hours, (expected.hours[{from == february, row.name}]), 1e-6) << row.name;
      EXPECT_NEAR(row.guaranteed + row.borrowed + row.spot + row.on_demand, row.gpu_hours, 1e-6);
      all += row.gpu_hours;
    }
  }
  for (const std::string by : {"group", "user", "tier"}) {
    const Usage total = site.get<UsageReport>("/usage?by=" + by).total;
    EXPECT_NEAR(total.gpu_hours, all, 1e-6);
    EXPECT_NEAR(total.cost, expected.cost, 1e-6);
  }
  EXPECT_NEAR(site.get<UsageReport>("/usage?project=pb&from=2025-02-01T00:00:00Z").total.gpu_hours,
              (expected.hours[{true, "pb"}]), 1e-6);
}

INSTANTIATE_TEST_SUITE_P(Seeds, UsageProperty, testing::Range(1, 5));

}  // namespace
}  // namespace tenure::platform
