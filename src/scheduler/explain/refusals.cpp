#include "scheduler/explain/refusals.hpp"

#include "base/text.hpp"
#include "scheduler/rules/limits.hpp"
#include "scheduler/words.hpp"

namespace tenure::scheduler {
namespace {

std::string past_nodes(const State& state, const Line& line, const Option& option, Nodes nodes) {
  const Ask& ask = line.ask;
  const auto shapes = state.pools[ask.pool].shapes(nodes);
  const std::string& pool = state.site().pools[ask.pool].name;
  const std::string_view which = nodes == Nodes::in_service ? " that are in service" : "";
  if (ask.node) {
    return fmt::format("its volume or claim is on node {}, which {}.", *ask.node,
                       state.pools[ask.pool].fleet[option.need.node].in_service
                           ? "cannot hold " + shape_in_words(ask)
                           : "is out of service");
  }
  if (const int fit = workers_in(state.pools[ask.pool], nodes, option.need, ask.workers); fit > 0) {
    return fmt::format(
        "it asks for {}, and the nodes of pool {}{} hold {} of them. Ask for fewer workers.",
        shape_in_words(ask), pool, which, fit);
  }
  Resources largest;
  for (const Fleet::Shape& shape : shapes) {
    Resources offered{.cpus = shape.room.cpus, .memory = shape.room.memory};
    for (const Card& card : shape.room.cards) {
      if (option.need.cards > 0 && option.need.accepts(card, true)) offered.gpus += one_gpu;
    }
    largest = most(largest, offered);
  }
  if (ask.each.fits_in(largest)) {
    return fmt::format(
        "a worker asks for {}, and none of the nodes of pool {}{} has all of that. Ask for less.",
        in_words(ask.each), pool, which);
  }
  const Resource scarce = first_over(ask.each, largest);
  return fmt::format(
      "a worker asks for {}, and the nodes of pool {}{} have at most {} for it. Ask for "
      "less, or spread it over more workers.",
      in_words(ask.each, scarce), pool, which, number_of(largest, scarce));
}

std::string past_budget(const State& state, const Line& line, const Option& option, Nodes nodes) {
  const Ask& ask = line.ask;
  const PoolState& pool = state.pools[ask.pool];
  const Books& idle = pool.idle(nodes);
  const Resources most = ceiling(pool, nodes, ask, option.charge);
  const Resource scarce = first_over(option.charge, most);
  const std::string asked = in_words(option.charge, scarce);
  const std::string commons = number_of(idle.commons_free(), scarce);
  if (ask.tier == Tier::on_demand) {
    return fmt::format(
        "it asks for {}, and on-demand work runs on the commons, which is {} in pool {}. "
        "Ask for less, or use the quota or spot tier.",
        asked, commons, state.settings(pool).name);
  }
  const Resources loans = idle.supply(ask.group, ask.takes_loans) - idle.commons_free();
  return fmt::format(
      "it asks for {}, and group {} can have at most {} in pool {}: its Min of {}, the commons of "
      "{} "
      "and {}. Ask for less, {}use the spot tier, or ask an admin for a larger Min or more open "
      "lending.",
      asked, state.site().groups[ask.group].name, number_of(most, scarce),
      state.settings(pool).name, number_of(idle[ask.group].min, scarce), commons,
      ask.takes_loans ? "loans of " + number_of(loans, scarce) : "no loans, since it is protected",
      ask.takes_loans ? "" : "leave it unprotected, ");
}

std::string in_words(const State& state, const Line& line, const Option& option, Nodes nodes,
                     const Outgrown& outgrown) {
  if (outgrown.what == Outgrown::What::nodes) return past_nodes(state, line, option, nodes);
  if (outgrown.what == Outgrown::What::budget) return past_budget(state, line, option, nodes);
  const Meter& meter = state.meters[outgrown.meter];
  const Resource scarce = first_over(option.charge, meter.cap);
  return fmt::format("it asks for {}, and {} is {}. Ask for less, or ask an admin to raise it.",
                     in_words(option.charge, scarce), name_of(state, line, meter),
                     number_of(meter.cap, scarce));
}

}  // namespace

Result<> check_possible(const State& state, const Line& line) {
  if (line.options.empty()) return fail(Fault::refused, "{}", line.forbidden);
  for (const Option& option : line.options) {
    if (!outgrows(state, line, option, Nodes::as_built)) return {};
  }
  const Option& smallest = line.options.front();
  const Outgrown outgrown = *outgrows(state, line, smallest, Nodes::as_built);
  return fail(Fault::refused, "{}", in_words(state, line, smallest, Nodes::as_built, outgrown));
}

std::string why_too_big(const State& state, const Line& line, const Option& option) {
  const Outgrown outgrown = *outgrows(state, line, option, Nodes::in_service);
  return in_words(state, line, option, Nodes::in_service, outgrown);
}

std::string name_of(const State& state, const Line& line, const Meter& meter) {
  const Site& site = state.site();
  if (meter.rule == Rule::max) {
    return fmt::format("the Max of group {} in pool {}{}", site.groups[meter.owner].name,
                       site.pools[line.ask.pool].name,
                       meter.less_workspaces ? ", less what it keeps for workspaces," : "");
  }
  const Project& project = site.projects[meter.owner];
  if (meter.rule == Rule::plan)
    return fmt::format("the cap of plan {} on project {}", project.plan, project.name);
  return fmt::format("the quota of user {} in project {}", in_quotes(line.ask.user), project.name);
}

std::string shape_in_words(const Ask& ask) {
  if (ask.workers == 1) return in_words(ask.each);
  return fmt::format("{} workers, each with {}", ask.workers, in_words(ask.each));
}

}  // namespace tenure::scheduler
