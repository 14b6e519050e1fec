#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "site/compile.hpp"

namespace tenure::site {
namespace {

Result<std::optional<int>> parse_recall_level(std::string_view text) {
  if (text == "never") return std::nullopt;
  auto level = parse_percent(text, 1);
  if (!level) return fail(Fault::invalid, "{}, or 'never'", level.error().message);
  return *level;
}

Result<std::optional<scheduler::Pace>> parse_pace(std::string_view text) {
  if (text == "at once") return std::nullopt;
  constexpr std::string_view every = " every ";
  const auto middle = text.find(every);
  if (middle == std::string_view::npos) {
    return fail(Fault::invalid, "{} is not a pace; write '10% every 10s' or 'at once'",
                in_quotes(text));
  }
  const scheduler::Pace pace{TRY(parse_percent(text.substr(0, middle), 1)),
                             TRY(parse_duration(text.substr(middle + every.size())))};
  if (pace.every > Duration{}) return pace;
  return fail(Fault::invalid, "steps must be at least 1s apart; or write 'at once'");
}

// Calls `refuse` with the first resource in which `amount` passes `limit`.
template <class Refuse>
Result<> check_fits(const Resources& amount, const Resources& limit, Refuse refuse) {
  const auto check = [&](std::string_view key, auto part) -> Result<> {
    if (amount.*part <= limit.*part) return {};
    return refuse(key, to_text(amount.*part), to_text(limit.*part));
  };
  TRY(check("gpus", &Resources::gpus));
  TRY(check("cpus", &Resources::cpus));
  return check("memory", &Resources::memory);
}

At min_of(const scheduler::Group& group, const SourceLines& lines) {
  return ((At(lines) / "groups")[group.name] / "budgets")[group.budgets.front().pool] / "min";
}

// The budget at which the pool's Mins pass its capacity, counting those that are kept from before
// and then the file's from the top.
At first_past_capacity(const scheduler::Site& site, const scheduler::Pool& pool,
                       const SourceLines& lines) {
  std::vector<scheduler::Group> promises;
  for (const scheduler::Group& group : site.groups) {
    const auto budget = std::ranges::find(group.budgets, pool.name, &scheduler::Budget::pool);
    if (budget != group.budgets.end()) promises.push_back({group.name, {*budget}});
  }
  std::ranges::stable_sort(promises, {},
                           [&](const auto& group) { return min_of(group, lines).line(); });
  const auto past = std::ranges::partition_point(promises, [&](const scheduler::Group& last) {
    const scheduler::Group* first = promises.data();
    return scheduler::check_mins({.groups = {first, &last + 1}}, pool).has_value();
  });
  return min_of(*past, lines);
}

}  // namespace

Result<int> parse_percent(std::string_view text, int least) {
  text = trimmed(text);
  const auto number = parse_integer(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
  if (number && *number >= least && *number <= 100) return static_cast<int>(*number);
  return fail(Fault::invalid, "{} is not a whole percentage from {}% to 100%", in_quotes(text),
              least);
}

Result<scheduler::Lending> compile_lending(const Lender& lender, scheduler::Lending otherwise,
                                           const At& at) {
  const scheduler::Lending preset = lender.lending ? lending_of(*lender.lending) : otherwise;
  const Terms terms = lender.terms.value_or(Terms{});
  const At here = at / "terms";
  scheduler::Lending made = preset;
  if (terms.largest_loan) {
    made.largest_loan = TRY((here / "largest_loan").locate(parse_percent(*terms.largest_loan, 0)));
  }
  if (terms.never_lent) {
    made.never_lent = TRY((here / "never_lent").locate(parse_percent(*terms.never_lent, 0)));
  }
  if (terms.recall_at) {
    made.recall_at = TRY((here / "recall_at").locate(parse_recall_level(*terms.recall_at)));
  }
  if (terms.pace) made.pace = TRY((here / "pace").locate(parse_pace(*terms.pace)));
  // Whoever writes `off` means it, whatever terms are kept from an earlier file.
  return lender.lending == scheduler::Preset::off ? preset : made;
}

Result<scheduler::Budget> compile_budget(const Budget& budget,
                                         const std::vector<scheduler::Pool>& pools, const At& at) {
  const auto pool = std::ranges::find(pools, budget.pool, &scheduler::Pool::name);
  if (pool == pools.end()) TRY((at / "pool").known("pool", budget.pool, names_of(pools)));

  const Amounts min = budget.min.value_or(Amounts{});
  scheduler::Budget made{.pool = budget.pool,
                         .min = {min.gpus.value_or(MilliGpu{}), min.cpus, min.memory},
                         .max = budget.max.value_or(Amounts{}).or_else(Resources::unlimited()),
                         .for_workspaces = budget.for_workspaces.value_or(Amounts{}).or_else({})};
  TRY(check_fits(made.min.amounts(), made.max, [&](auto key, const auto& least, const auto& most) {
    return (at / "max" / key).fail("a Max of {} is under the Min of {}", most, least);
  }));
  TRY(check_fits(made.for_workspaces, made.min.amounts(),
                 [&](auto key, const auto& kept, const auto& least) {
                   return (at / "for_workspaces" / key)
                       .fail("{} is more than the whole Min of {}", kept, least);
                 }));
  if (budget.lending || budget.terms)
    made.lending = TRY(compile_lending(budget, pool->lending, at));
  return made;
}

Result<> check_capacity(const scheduler::Site& site, const SourceLines& lines) {
  for (const scheduler::Pool& pool : site.pools) {
    if (auto fits = scheduler::check_mins(site, pool); !fits) {
      return first_past_capacity(site, pool, lines).locate(std::move(fits));
    }
  }
  return {};
}

}  // namespace tenure::site
