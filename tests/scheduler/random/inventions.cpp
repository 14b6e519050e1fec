#include "inventions.hpp"

#include <algorithm>

namespace tenure::scheduler::testing {
namespace {

constexpr Bytes gibibytes(std::int64_t count) { return {count << 30}; }

Lending invent_lending(Dice& dice) {
  if (dice.percent(80))
    return lending_of(dice.one_of({Preset::off, Preset::cautious, Preset::open, Preset::open}));
  Lending lending{.largest_loan = dice.one_of({20, 50, 100}),
                  .never_lent = dice.one_of({0, 25, 50})};
  if (dice.percent(50)) lending.recall_at = dice.one_of({50, 80, 100});
  if (dice.percent(50)) lending.pace = {dice.one_of({10, 50}), Duration{dice.one_of({5, 10})}};
  return lending;
}

Pool invent_pool(Dice& dice, const std::string& name) {
  Pool pool{.name = name,
            .lending = invent_lending(dice),
            .grace = Duration{dice.one_of({0, 10, 30})},
            .gpu_sharing = dice.one_of({GpuSharing::none, GpuSharing::group, GpuSharing::group,
                                        GpuSharing::any, GpuSharing::any}),
            .reserve_after = Duration{dice.one_of({20, 120, 14400})},
            .short_job = Duration{100}};
  const bool bounded = dice.percent(60);
  const int nodes = dice.percent(15) ? dice.between(5, 8) : dice.between(1, 3);
  for (int i = 0; i < nodes; ++i) {
    Node node{.name = fmt::format("{}{}", name, i)};
    const Device card = dice.percent(70) ? Device{"X", gibibytes(40)} : Device{"Z", gibibytes(80)};
    node.devices.assign(dice.one_of({0, 2, 4, 4, 8, 8, 8}), card);
    if (dice.percent(10)) node.devices.insert(node.devices.end(), 2, {"mig", gibibytes(20), {428}});
    if (bounded) {
      node.cpus = one_cpu * dice.one_of({8, 16, 32});
      node.memory = gibibytes(dice.one_of({32, 64}));
    }
    pool.nodes.push_back(std::move(node));
  }
  return pool;
}

// Its Min is at most `percent` of the pool.
Budget invent_budget(Dice& dice, const Pool& pool, int percent) {
  const Resources capacity = capacity_of(pool);
  const auto share = [&] { return dice.one_of({percent, percent, percent, percent / 2, 0}); };
  Budget budget{.pool = pool.name};
  budget.min.gpus = one_gpu * (capacity.gpus.scaled(share(), 100).value / one_gpu.value);
  if (!capacity.cpus.is_unlimited()) {
    if (dice.percent(25)) budget.min.cpus = capacity.cpus.scaled(share(), 100);
    if (dice.percent(15)) budget.min.memory = capacity.memory.scaled(share(), 100);
  }
  if (dice.percent(25)) budget.max.gpus = budget.min.gpus + one_gpu * dice.between(0, 6);
  if (dice.percent(10)) budget.max.cpus = budget.min.amounts().cpus + one_cpu * dice.between(4, 16);
  if (dice.percent(10)) budget.for_workspaces.gpus = std::min(budget.min.gpus, one_gpu);
  if (dice.percent(15)) budget.lending = invent_lending(dice);
  return budget;
}

// All of these are open together for longer than any workload runs.
const WeeklyWindows& invent_windows(Dice& dice) {
  const auto daily = [](const std::string& hours) {
    return WeeklyWindows::parse("UTC", std::array{"Mon-Sun " + hours}).value();
  };
  static const std::array choices{daily("23:50-00:03"), daily("23:00-00:06"), daily("00:02-23:59")};
  return dice.pick(choices);
}

Plan invent_plan(Dice& dice, const Site& site, const std::string& name) {
  Plan plan{.name = name, .reap = dice.percent(80)};
  if (dice.percent(60)) plan.cap.gpus = one_gpu * dice.between(2, 12);
  if (dice.percent(15)) plan.cap.cpus = one_cpu * dice.between(4, 24);
  if (dice.percent(10)) plan.models = {"X", "mig"};
  if (dice.percent(10)) plan.time_limits.longest = Duration{250};
  if (!site.queues.empty() && dice.percent(70)) {
    plan.queues = {dice.pick(site.queues).name};
    if (dice.percent(70)) plan.windows = invent_windows(dice);
  }
  return plan;
}

// Recall and pace need loans that cannot move, which are rare on a site that has everything.
constexpr std::string_view lenders_only = "lenders only";

Site invent_lenders(Dice& dice) {
  Pool pool{.name = "p",
            .zone = std::string(lenders_only),
            .reserve_after = Duration{dice.one_of({60, 14400})}};
  if (dice.percent(60)) {
    pool.lending.largest_loan = 100;
    pool.lending.never_lent = 0;
    if (dice.percent(30)) pool.lending.recall_at.reset();
  }
  const int groups = dice.between(2, 4);
  const int nodes_each = dice.between(1, 3);
  Site site;
  for (int i = 0; i < groups; ++i) {
    site.groups.push_back(
        {std::string(1, static_cast<char>('a' + i)), {{"p", {one_gpu * 4 * nodes_each}}}});
  }
  for (int i = 0; i < groups * nodes_each; ++i) {
    pool.nodes.push_back(
        {fmt::format("p{}", i), std::vector<Device>(4, {dice.one_of({"X", "Z"}), gibibytes(80)})});
  }
  site.pools.push_back(std::move(pool));
  return site;
}

}  // namespace

Time start_time() { return std::chrono::sys_days{std::chrono::year{2027} / 1 / 4}; }

Site invent_site(Dice& dice) {
  if (dice.percent(25)) return invent_lenders(dice);
  Site site;
  site.pools.push_back(invent_pool(dice, "p"));
  if (dice.percent(20)) site.pools.push_back(invent_pool(dice, "q"));
  for (int i = dice.one_of({0, 2, 3, 4}); i > 0; --i) {
    Queue queue{fmt::format("q{}", i), dice.one_of({-10, 10, 50, 100}), dice.percent(70)};
    if (dice.percent(40)) queue.deserved = one_gpu * dice.one_of({0, 2, 4});
    if (dice.percent(5)) queue.models = {"Z"};
    if (dice.percent(10)) queue.time_limits.by_default = Duration{150};
    site.queues.push_back(std::move(queue));
  }
  for (int i = dice.between(0, 2); i > 0; --i)
    site.plans.push_back(invent_plan(dice, site, fmt::format("plan{}", i)));
  const int groups = dice.between(2, 4);
  for (int i = 0; i < groups; ++i) {
    Group group{.name = std::string(1, static_cast<char>('a' + i))};
    if (dice.percent(15)) group.order = MemberOrder::least_held;
    for (const Pool& pool : site.pools) {
      if (dice.percent(85)) group.budgets.push_back(invent_budget(dice, pool, 100 / groups));
    }
    site.groups.push_back(std::move(group));
  }
  if (site.pools.size() > 1 && dice.percent(30)) site.pools.back().groups = {"a", "b"};
  for (int i = dice.between(0, 4); i > 0; --i) {
    Project project{.name = fmt::format("project{}", i), .group = dice.pick(site.groups).name};
    if (!site.projects.empty() && dice.percent(50)) project.parent = dice.pick(site.projects).name;
    if (!site.plans.empty() && dice.percent(70)) project.plan = dice.pick(site.plans).name;
    if (dice.percent(30)) project.per_user.gpus = one_gpu * dice.between(1, 6);
    if (dice.percent(10))
      project.user_quotas["u1"] = {one_gpu * 2, one_cpu * 8, Bytes::unlimited()};
    site.projects.push_back(std::move(project));
  }
  return site;
}

void change_site(Dice& dice, Site& site) {
  Pool& pool = dice.pick(site.pools);
  if (dice.percent(10)) {
    pool.lending = invent_lending(dice);
  } else if (dice.percent(10) && !site.plans.empty()) {
    dice.pick(site.plans).cap.gpus = one_gpu * dice.between(1, 12);
  } else if (dice.percent(10) && !site.queues.empty()) {
    dice.pick(site.queues).preemptible ^= true;
  } else {
    std::vector<Budget>& budgets = dice.pick(site.groups).budgets;
    std::erase_if(budgets, [&](const Budget& budget) { return budget.pool == pool.name; });
    if (dice.percent(90)) budgets.push_back(invent_budget(dice, pool, dice.one_of({20, 35, 50})));
  }
}

Request resized(Dice& dice, Request request) {
  request.workers = dice.percent(80) ? 1 : dice.between(2, 4);
  request.gpus = {dice.one_of({0, 250, 400, 600, 1000, 1000, 1000, 1000, 2000, 2000, 4000, 8000})};
  request.cpus = one_cpu * dice.one_of({0, 1, 1, 2, 6});
  request.memory = gibibytes(dice.one_of({0, 2, 4, 16}));
  request.gpu_memory =
      request.gpus && dice.percent(10) ? gibibytes(dice.one_of({10, 20, 60})) : Bytes{};
  return request;
}

Request invent_request(Dice& dice, const Site& site, Time now) {
  Request request{.user = fmt::format("u{}", dice.between(1, 3)),
                  .urgency = static_cast<Urgency>(dice.between(0, 3))};
  if (!site.projects.empty() && dice.percent(50)) {
    request.project = dice.pick(site.projects).name;
  } else {
    request.group = dice.pick(site.groups).name;
  }
  request.pool = dice.pick(site.pools).name;
  if (!site.queues.empty() && dice.percent(70)) request.queue = dice.pick(site.queues).name;
  if (dice.percent(10))
    request.kind = dice.one_of({Kind::workspace, Kind::workspace, Kind::service});
  if (dice.percent(10)) request.protected_ = dice.percent(70);
  if (dice.percent(18)) request.tier = dice.one_of({Tier::spot, Tier::spot, Tier::on_demand});
  if (request.tier == Tier::spot && dice.percent(70)) {
    request.auto_queue = {std::chrono::hours{1}, dice.between(0, 3)};
  }
  if (dice.percent(10)) request.models = {dice.one_of({"X", "Z", "mig"})};
  if (dice.percent(35)) request.time_limit = Duration{dice.one_of({60, 100, 240})};
  if (dice.percent(10)) request.expected_run = Duration{dice.one_of({50, 500})};
  if (dice.percent(5)) request.grace = Duration{45};
  request = resized(dice, std::move(request));
  if (site.pools[0].zone == lenders_only && dice.percent(80)) {
    // The groups are busy in turn, so each finds its Min lent out.
    request.group = site.groups[(now - start_time()).count() / 60 % site.groups.size()].name;
    request.gpus = one_gpu * dice.one_of({1, 1, 1, 2, 4});
  }
  return request;
}

Condition change_condition(Dice& dice, Condition condition, const Node& node, Time now) {
  const int cards = static_cast<int>(node.devices.size());
  switch (dice.between(0, cards == 0 ? 2 : 4)) {
    case 0: condition.down = true; break;
    case 1: condition.cordoned = true; break;
    case 2: {
      const Time from = now + Duration{dice.between(0, 200)};
      condition.maintenance.push_back({from, from + Duration{dice.between(1, 200)}});
      break;
    }
    case 3: condition.faulty.push_back(dice.between(0, cards - 1)); break;
    default: condition.excluded.push_back(dice.between(0, cards - 1));
  }
  return condition;
}

}  // namespace tenure::scheduler::testing
