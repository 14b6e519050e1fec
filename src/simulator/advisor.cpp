#include "simulator/advisor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/quantity.hpp"
#include "base/yaml.hpp"
#include "simulator/apportion.hpp"
#include "simulator/comparison.hpp"
#include "simulator/simulate.hpp"
#include "site/yaml_text.hpp"

namespace tenure::simulator {
namespace {

constexpr double funding_weight = 0.4;
constexpr double use_weight = 0.3;
constexpr double demand_weight = 0.3;
constexpr int floor_percent = 50;  // of what its funding alone would give it
constexpr double half_lives = 4;   // in the length of the history
constexpr int most_rounds = 8;

// What its floor is.
enum class Claim : std::uint8_t {
  usual,
  funded,   // all that its funding would give it, since it would wait longer with less
  present,  // since it would lose jobs with less
};

// One group's budget in the pool that is being shared out.
struct Stake {
  scheduler::Budget* budget;
  ProposedMin* min;
  Claim claim = Claim::usual;
};

void to_shares(std::span<const Stake> stakes, double ProposedMin::* part) {
  double sum = 0;
  for (const Stake& stake : stakes) sum += stake.min->*part;
  for (const Stake& stake : stakes) {
    stake.min->*part =
        sum > 0 ? std::round(1e4 * stake.min->*part / sum) / 100 : stake.min->funding_share;
  }
}

class Advisor {
 public:
  Advisor(Scenario scenario, std::optional<int> largest_change)
      : scenario_(std::move(scenario)), largest_change_(largest_change) {
    for (scheduler::Group& group : scenario_.site.groups) {
      for (scheduler::Budget& budget : group.budgets) {
        ProposedMin& min =
            mins_[{group.name, budget.pool}] = {group.name, budget.pool, budget.min.gpus};
        pools_[budget.pool].push_back({&budget, &min});
      }
    }
  }

  Result<Advice> run() {
    const History history = TRY(simulate(scenario_));
    Advice advice{.today = report_on(scenario_, history)};
    weigh(history);
    for (int round = 1;; ++round) {
      for (auto& [name, stakes] : pools_) share_out(stakes);
      advice.proposed = report_on(scenario_, TRY(simulate(scenario_)));
      if (round == most_rounds || !raise_floors(advice)) break;
    }
    for (const auto& [key, min] : mins_) advice.mins.push_back(min);
    return advice;
  }

 private:
  // Demand is all that was asked for, whether or not it ran, and the later the more it counts.
  void weigh(const History& history) {
    const double length =
        scenario_.jobs.empty()
            ? 1
            : std::max<double>(1, static_cast<double>(scenario_.jobs.back().at.count()));
    for (std::size_t index = 0; const Job& job : scenario_.jobs) {
      const bool has_run = history.fates[index++] == Happening::finished;
      ProposedMin* min = min_for(job.request);
      if (min == nullptr || job.request.tier != scheduler::Tier::quota) continue;
      const double asked = static_cast<double>(job.request.gpus.value * job.request.workers) *
                           static_cast<double>(job.duration.count());
      if (has_run) min->use_share += asked;
      min->demand_share +=
          asked * std::exp2(half_lives * (static_cast<double>(job.at.count()) / length - 1));
    }
    for (auto& [name, stakes] : pools_) {
      weigh_funding(stakes);
      for (const auto part :
           {&ProposedMin::funding_share, &ProposedMin::use_share, &ProposedMin::demand_share}) {
        to_shares(stakes, part);
      }
    }
  }

  // A group with no `funding` is taken to have paid for its present Min, at the others' rate.
  void weigh_funding(std::span<const Stake> stakes) const {
    double paid = 0;
    double bought = 0;
    for (const Stake& stake : stakes) {
      if (!scenario_.funding.contains(stake.min->group)) continue;
      paid += scenario_.funding.at(stake.min->group);
      bought += static_cast<double>(stake.min->today.value);
    }
    for (const Stake& stake : stakes) {
      const auto own = scenario_.funding.find(stake.min->group);
      const double rate = paid > 0 && bought > 0 ? paid / bought : 1;
      stake.min->funding_share = own != scenario_.funding.end()
                                     ? own->second
                                     : rate * static_cast<double>(stake.min->today.value);
    }
  }

  ProposedMin* min_for(const scheduler::Request& request) {
    for (const scheduler::Pool& pool : scenario_.site.pools) {
      const auto found = mins_.find({request.group, pool.name});
      if (found != mins_.end() && (request.pool.empty() || request.pool == pool.name))
        return &found->second;
    }
    return nullptr;
  }

  // No floor is above today's Min, and no ceiling under it, so today's sum always fits.
  void share_out(std::span<const Stake> stakes) const {
    std::int64_t step = one_gpu.value;
    std::int64_t total = 0;
    for (const Stake& stake : stakes) {
      step = std::gcd(step, stake.min->today.value);
      total += stake.min->today.value;
    }
    std::vector<Claimant> claimants;
    for (const auto& [budget, min, claim] : stakes) {
      const std::int64_t today = min->today.value;
      const std::int64_t change = largest_change_ ? today * *largest_change_ / 100 : total;
      const int percent = claim == Claim::usual ? floor_percent : 100;
      const auto funded =
          std::llround(static_cast<double>(total) * min->funding_share / 100 * percent / 100);
      const std::int64_t least = std::max<std::int64_t>(
          {funded, one_gpu.value, today - change, budget->for_workspaces.gpus.value});
      min->floor = MilliGpu{
          claim == Claim::present ? today : std::min(today, (least + step - 1) / step * step)};
      claimants.push_back({funding_weight * min->funding_share + use_weight * min->use_share +
                               demand_weight * min->demand_share,
                           min->floor.value / step,
                           std::min(today + change, budget->max.gpus.value) / step});
    }
    const std::vector<std::int64_t> parts = apportion(total / step, claimants);
    for (std::size_t i = 0; i < stakes.size(); ++i) {
      stakes[i].budget->min.gpus = stakes[i].min->proposed = MilliGpu{parts[i] * step};
    }
  }

  // Of the groups that the replay shows to be hurt by a lower Min. True if any was raised.
  bool raise_floors(const Advice& advice) {
    bool any = false;
    for (auto& [name, stakes] : pools_) {
      for (Stake& stake : stakes) {
        const GroupFigures& before = *advice.today.of(stake.min->group);
        const GroupFigures& after = *advice.proposed.of(stake.min->group);
        if (stake.min->proposed >= stake.min->today || effect_on(before, after) != Effect::loses)
          continue;
        const Claim claim = after.finished < before.finished ? Claim::present : Claim::funded;
        any |= claim > stake.claim;
        stake.claim = std::max(stake.claim, claim);
      }
    }
    return any;
  }

  Scenario scenario_;
  std::optional<int> largest_change_;
  std::map<std::pair<std::string, std::string>, ProposedMin> mins_;  // by group and pool
  std::map<std::string, std::vector<Stake>> pools_;
};

}  // namespace

Result<Advice> advise(Scenario scenario, std::optional<int> largest_change) {
  return Advisor(std::move(scenario), largest_change).run();
}

Result<std::string> with_mins(std::string_view site_file, std::span<const ProposedMin> mins) {
  json::value root = TRY(parse_yaml(site_file)).root;
  const auto named = [](json::value& list, std::string_view key,
                        std::string_view name) -> json::value& {
    return *std::ranges::find_if(
        list.as_array(), [&](const json::value& one) { return one.at(key).as_string() == name; });
  };
  for (const ProposedMin& min : mins) {
    json::value& budget =
        named(named(root.at("groups"), "name", min.group).at("budgets"), "pool", min.pool);
    json::value& amounts = budget.as_object()["min"];
    (amounts.is_object() ? amounts.get_object() : amounts.emplace_object())["gpus"] =
        to_text(min.proposed);
  }
  return site::to_yaml(root);
}

}  // namespace tenure::simulator
