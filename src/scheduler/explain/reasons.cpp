#include "scheduler/explain/reasons.hpp"

#include <algorithm>
#include <cctype>

#include "base/quantity.hpp"
#include "scheduler/explain/refusals.hpp"
#include "scheduler/words.hpp"

namespace tenure::scheduler {
namespace {

std::string capitalised(std::string text) {
  text.front() = static_cast<char>(std::toupper(text.front()));
  return text;
}

class Reasons {
 public:
  Reasons(const State& state, const Verdict& verdict)
      : state_(state),
        verdict_(verdict),
        line_(state.lines[verdict.applicant.line]),
        pool_(state.pools[line_.ask.pool]),
        group_(state.site().groups[line_.ask.group].name) {}

  [[nodiscard]] std::string of(Rule rule) const {
    const int cause = verdict_.hold->cause;
    switch (rule) {
      case Rule::not_allowed: return capitalised(line_.forbidden);
      case Rule::too_big: return capitalised(why_too_big(state_, line_, option()));
      case Rule::user_quota:
      case Rule::plan:
      case Rule::max: return limit(state_.meters[cause]);
      case Rule::allowance:
        return fmt::format(
            "Project {} has spent its allowance, so nothing new starts until the next term, or "
            "until an admin raises it.",
            state_.site().projects[cause].name);
      case Rule::window: return window(cause);
      case Rule::express_lane:
        return fmt::format("{} heads the express lane and waits for room, so later work waits too.",
                           capitalised(other(cause)));
      case Rule::older_in_group:
        return fmt::format(
            "{} has waited {} for the Min of group {}, whose newer work now waits for it.",
            capitalised(other(cause)), waited(cause), group_);
      case Rule::older_borrower:
        return fmt::format(
            "{} has waited {} for the commons and loans, so newer borrowing waits for it.",
            capitalised(other(cause)), waited(cause));
      case Rule::reservation: return reservation();
      case Rule::maintenance:
        return fmt::format("Its time limit of {} runs into maintenance of the nodes that it needs.",
                           to_text(*line_.ask.time_limit));
      case Rule::loan: return loan();
      case Rule::own_loans:
        return fmt::format(
            "It is larger than the Min of group {}, so it recalls nothing. It waits until "
            "the {} that the group has lent come back, or can move to other lenders.",
            group_, in_words(account().lent));
      default: return room();
    }
  }

 private:
  [[nodiscard]] const Option& option() const { return line_.options[verdict_.bid->option]; }
  [[nodiscard]] const Account& account() const { return pool_.books[verdict_.account]; }

  [[nodiscard]] std::string other(int slot) const {
    const Work& work = state_.works[slot];
    return fmt::format("workload {} ({})", work.id.value, shape_in_words(state_.ask_of(work)));
  }

  [[nodiscard]] std::string waited(int slot) const {
    return to_text(state_.now - state_.works[slot].progress.submitted);
  }

  [[nodiscard]] std::string limit(const Meter& meter) const {
    const Resource scarce = first_over(meter.use + option().charge, meter.cap);
    return fmt::format("{} is {}, with {} in use, and this needs {}.",
                       capitalised(name_of(state_, line_, meter)), in_words(meter.cap, scarce),
                       number_of(meter.use, scarce), number_of(option().charge, scarce));
  }

  [[nodiscard]] std::string window(int plan) const {
    const std::optional<Time>& opens = state_.timetables[plan].changes;
    return fmt::format("Queue {} is outside the windows of plan {}.{}",
                       state_.site().queues[line_.ask.queue].name, state_.site().plans[plan].name,
                       opens ? fmt::format(" The next opens in {}, at {}.",
                                           to_text(*opens - state_.now), to_text(*opens))
                             : "");
  }

  [[nodiscard]] std::string reservation() const {
    const Holds& holds = pool_.holds;
    std::vector<std::string> nodes;
    for (const int node : pool_.fleet.reserved()) nodes.push_back(pool_.fleet[node].condition.node);
    std::string text =
        fmt::format("The room that it could use is on {}, reserved for {}, which has waited {}.",
                    some_of(nodes), other(holds.reservation), waited(holds.reservation));
    if (holds.reserved_until == Time::max() || holds.reserved_until <= state_.now) return text;
    return text + fmt::format(" Work with a time limit of up to {} may go ahead.",
                              to_text(holds.reserved_until - state_.now));
  }

  [[nodiscard]] std::string room() const {
    const Need& need = option().need;
    int workers = 0;
    MilliGpu free;
    for (int node = 0; node < pool_.fleet.size(); ++node) {
      workers += verdict_.search.open_on(pool_.fleet, node);
      if (pool_.fleet[node].in_service) free += pool_.fleet[node].open.free_gpus();
    }
    std::string text = fmt::format("Pool {} has no room for {}", state_.settings(pool_).name,
                                   shape_in_words(line_.ask));
    if (!line_.ask.models.empty()) text += " on " + some_of(line_.ask.models, "or");
    if (workers > 0) {
      text += fmt::format(": only {} would fit.", workers);
    } else if (need.cards == 0) {
      text += ": no node has that much free.";
    } else if (free < option().charge.gpus) {
      text += fmt::format(": it has {} free.", in_words({free}, Resource::gpus));
    } else {
      text += fmt::format(": it has {} free, but no node has all that a worker needs.",
                          in_words({free}, Resource::gpus));
    }
    if (verdict_.standing == Standing::within_min) {
      return text + fmt::format(
                        " It is within the Min of group {}, but no eviction that it may make "
                        "would give it room.",
                        group_);
    }
    return verdict_.funding == Books::Funding::lacks_loan ? text + " " + loan() : text;
  }

  [[nodiscard]] std::string loan() const {
    const Books& books = pool_.books;
    const Resources wanted = account().to_borrow(option().charge);
    const Resources supply = books.supply(verdict_.account, line_.ask.takes_loans);
    const Resource scarce = first_over(wanted, supply);
    if (line_.ask.tier == Tier::on_demand) {
      return fmt::format("It needs {} of the commons, which has {} free.", in_words(wanted, scarce),
                         number_of(supply, scarce));
    }
    const std::string use =
        number_of(account().min, scarce) == "0"
            ? fmt::format("has a Min of {}", in_words(account().min, scarce))
            : fmt::format("uses {} of its Min of {}", number_of(account().use, scarce),
                          in_words(account().min, scarce));
    const std::string need = fmt::format("Group {} {}, and this needs to borrow {}.", group_, use,
                                         number_of(wanted, scarce));
    if (!line_.ask.takes_loans) {
      return fmt::format("{} It is protected, so it takes no loan, and the commons has {} free.",
                         need, number_of(supply, scarce));
    }
    std::vector<std::string> offers;
    const auto list = [&](std::string_view name, const Resources& offer) {
      const std::string amount = number_of(offer, scarce);
      if (amount != "0") offers.push_back(fmt::format("{} from {}", amount, name));
    };
    list("the commons", books.commons_free());
    for (int lender = 0; lender < pool_.on_demand; ++lender) {
      if (lender == verdict_.account) continue;
      list(state_.site().groups[pool_.tabs[lender].group].name, books[lender].offer());
    }
    if (offers.empty()) return need + " Nothing is on offer.";
    return fmt::format("{} On offer is only {}: {}.", need, number_of(supply, scarce),
                       some_of(offers));
  }

  const State& state_;
  const Verdict& verdict_;
  const Line& line_;
  const PoolState& pool_;
  const std::string& group_;
};

}  // namespace

Rule rule_of(State& state, const Verdict& verdict) {
  if (verdict.hold->rule != Rule::room) return verdict.hold->rule;
  // The express lane is judged the same, but passes the reservation.
  Applicant passing = verdict.applicant;
  passing.express = std::numeric_limits<std::int64_t>::max();
  if (judge(state, passing, verdict.bid->option).has_room) return Rule::reservation;
  return waits_for_maintenance(state, verdict) ? Rule::maintenance : Rule::room;
}

std::string reason_for(State& state, const Verdict& verdict) {
  return Reasons(state, verdict).of(rule_of(state, verdict));
}

}  // namespace tenure::scheduler
