#include "world.hpp"

#include <algorithm>
#include <ranges>

#include "base/json.hpp"
#include "inventions.hpp"
#include "promises.hpp"

namespace tenure::scheduler::testing {
namespace {

constexpr std::array verbs{"started", "evicting", "evicted", "finished", "failed", "cancelled"};

class World {
 public:
  World(std::uint64_t seed, Tally& tally, bool narrate)
      : dice_(seed),
        tally_(tally),
        narrate_(narrate),
        scheduler_(invent_site(dice_), start_time()) {}

  std::uint64_t run() && {
    const int pause = dice_.one_of({4, 15, 40});
    for (int inputs = dice_.between(10, 70); inputs > 0; --inputs) {
      if (dice_.percent(70)) pass_until(scheduler_.now() + Duration{dice_.between(0, pause)});
      act();
    }
    pass_until(Time::max());
    check_leftovers();
    return digest_;
  }

 private:
  struct Truth {
    Duration duration{};
    Duration stop_takes{};
    std::optional<Time> finishes;
    std::optional<Time> leaves;
    bool killed = false;
  };

  void say(std::string_view what, const auto& detail) const {
    if (!narrate_) return;
    fmt::print("{:5} {} {}\n", (scheduler_.now() - start_time()).count(), what,
               to_json_text(detail));
  }

  void collect() {
    const Changes changes = scheduler_.take_changes();
    for (const Decision& decision : changes.decisions) {
      Truth& truth = truths_[decision.workload];
      const auto verb = std::to_underlying(decision.verb);
      digest_ = digest_ * 1'000'003 + decision.workload.value * 8 + verb +
                scheduler_.now().time_since_epoch().count();
      for (const Seat& seat : decision.placement) {
        digest_ = digest_ * 31 + seat.node.back() + (seat.gpus.empty() ? 0 : 7 * seat.gpus.front());
      }
      say(verbs.at(verb), decision.workload);
      if (decision.verb == Decision::Verb::evicting) {
        const Duration grace = decision.notice->deadline - scheduler_.now();
        truth.leaves = scheduler_.now() + std::min(truth.stop_takes, grace);
        truth.killed = truth.stop_takes > grace;
        ++tally_[fmt::format("notice: {}", to_word(decision.notice->cause))];
        say("  under", *decision.notice);
        // A loop that lasts only until some other work ends would otherwise pass for settling.
        // Spot may come back three times, and each return can change a lender's demand.
        if (decision.notice->cause > Cause::spot) evicted_unprovoked_.clear();
        require(++evicted_unprovoked_[decision.workload] <= 4, "5: {} is evicted over and over",
                decision.workload.value);
        continue;
      }
      if (decision.verb == Decision::Verb::finished) evicted_unprovoked_.clear();
      truth = {truth.duration, truth.stop_takes};
      if (decision.verb != Decision::Verb::started) continue;
      truth.finishes = scheduler_.now() + truth.duration;
      ++tally_["start"];
      say("  on", decision.placement);
    }
    for (const Loan& loan : changes.loans) {
      if (loan.ending) ++tally_[fmt::format("loan: {}", to_word(*loan.ending))];
    }
    for (const Workload& record : changes.workloads) {
      if (record.ended()) last_ended_ = record;
    }
    promises_.witness(scheduler_, changes);
  }

  void decide() {
    require(++steps_ < 5000, "5: it does not settle");
    collect();
    scheduler_.decide();
    collect();
    if (steps_ % 4 == 0) {
      scheduler_.decide();
      const Changes more = scheduler_.take_changes();
      for (const Workload& record : more.workloads) say("only now", record);
      require(more.decisions.empty() && more.loans.empty(), "5: it had left something undecided");
    }
    if (narrate_) say("books", scheduler_.balances());
    promises_.check_books(scheduler_);
    promises_.check_claims(scheduler_);
  }

  void pass_until(Time until) {
    while (true) {
      decide();
      Time next = std::min(until, scheduler_.next_deadline().value_or(until));
      for (const auto& [id, truth] : truths_) {
        next = std::min({next, truth.finishes.value_or(next), truth.leaves.value_or(next)});
      }
      if (next == Time::max()) return;
      scheduler_.advance(next);
      for (const auto& [id, truth] : truths_) {
        if (truth.finishes == next) {
          scheduler_.finished(id);
        } else if (truth.leaves == next) {
          scheduler_.left(id, truth.killed);
        }
      }
      if (next == until) return collect();
    }
  }

  void act() {
    evicted_unprovoked_.clear();
    const int roll = dice_.between(1, 100);
    if (roll <= 66 || promises_.stored().empty()) {
      submit(invent_request(dice_, scheduler_.site(), scheduler_.now()));
    } else if (roll <= 72) {
      submit_after_dry_run();
    } else if (roll <= 76) {
      follow_a_suggestion();
    } else if (roll <= 88) {
      meddle(dice_.pick(promises_.stored()).second);
    } else if (roll <= 93) {
      change_a_node();
    } else if (roll <= 97) {
      Site site = scheduler_.site();
      change_site(dice_, site);
      if (scheduler_.reconfigure(std::move(site))) promises_.excuse_claimants();
      say("reconfigured", scheduler_.balances());
    } else {
      restart_the_server();
    }
    collect();
  }

  Result<WorkloadId> submit(const Request& request) {
    const WorkloadId id{++last_id_};
    truths_[id] = {Duration{dice_.between(1, 300)}, Duration{dice_.one_of({0, 0, 5, 20, 500})}};
    say(fmt::format("submit {}", id.value), request);
    TRY(scheduler_.submit(id, request));
    return id;
  }

  Outlook outlook_of(const Result<WorkloadId>& id) const {
    if (!id) return Outlook::refused;
    const auto record = scheduler_.find(*id);
    if (!record) return Outlook::fails;
    if (record->progress.phase >= Phase::running) return Outlook::runs;
    return record->progress.phase == Phase::claiming ? Outlook::claims : Outlook::waits;
  }

  void submit_after_dry_run() {
    decide();
    const Request request = invent_request(dice_, scheduler_.site(), scheduler_.now());
    const Explanation dry = scheduler_.dry_run(request).value();
    const auto id = submit(request);
    decide();
    ++tally_[fmt::format("dry run: {}", to_word(dry.outlook))];
    require(dry.outlook == outlook_of(id), "the dry run's outlook was wrong: {}", dry.reason);
    if (!id) return require(dry.reason == id.error().message, "the dry run gave another refusal");
    if (dry.outlook == Outlook::fails) return;
    const Explanation real = scheduler_.why(*id).value();
    require(dry.rule == real.rule && dry.victims == real.victims &&
                dry.guaranteed == real.guaranteed &&
                to_json_text(dry.placement) == to_json_text(real.placement),
            "the dry run said '{}', and why says '{}'", dry.reason, real.reason);
    const std::string brief = scheduler_.why_briefly(*id).value().reason;
    require(brief == real.reason, "in brief it is '{}', and why says '{}'", brief, real.reason);
  }

  void follow_a_suggestion() {
    decide();
    std::vector<WorkloadId> waiting;
    for (const auto& [id, record] : promises_.stored()) {
      if (record.progress.phase == Phase::waiting) waiting.push_back(id);
    }
    if (waiting.empty()) return;
    const WorkloadId id = dice_.pick(waiting);
    const Explanation why = scheduler_.why(id).value();
    say("why", why);
    require(why.outlook == Outlook::waits && why.rule, "{} waits for no reason", id.value);
    ++tally_[fmt::format("why: {}", to_word(*why.rule))];
    if (why.suggestions.empty()) return;
    const Suggestion& suggestion = dice_.pick(why.suggestions);
    scheduler_.cancel(id).value();
    promises_.excuse(id);
    decide();
    const auto followed = submit(suggestion.request);
    decide();
    ++tally_["suggestion followed"];
    require(outlook_of(followed) == (suggestion.evicts ? Outlook::claims : Outlook::runs),
            "following {} did not start the work", suggestion.flags);
  }

  // Some of these are rightly refused.
  void meddle(const Workload& record) {
    const WorkloadId id = record.id;
    const int roll = dice_.between(1, 10);
    say(fmt::format("meddle {} with", roll), id);
    if (roll <= 3) {
      std::ignore = roll == 1 ? scheduler_.demote(id) : scheduler_.promote(id);
    } else if (roll == 4) {
      scheduler_.set_urgency(id, Urgency::critical).value();
    } else if (roll == 5) {
      scheduler_.lost(id);
    } else if (roll == 6 && last_ended_) {
      std::ignore = scheduler_.rerun(*last_ended_, last_ended_->request);
    } else if (roll == 7) {
      if (scheduler_.move_to_default_queue(id)) promises_.excuse(id);
    } else if (roll == 8) {
      if (scheduler_.restart(id, resized(dice_, record.request))) promises_.excuse(id);
    } else {
      scheduler_.cancel(id).value();
      promises_.excuse(id);
    }
  }

  void change_a_node() {
    const Node& node = dice_.pick(dice_.pick(scheduler_.site().pools).nodes);
    Condition condition{.node = node.name};
    if (dice_.percent(65)) {
      condition =
          change_condition(dice_, scheduler_.condition(node.name).value(), node, scheduler_.now());
    }
    say("node", condition);
    scheduler_.set_condition(condition).value();
    promises_.excuse_claimants();
  }

  // What is restored remembers no failed search, so this also shows that none was wrongly skipped.
  void restart_the_server() {
    decide();
    const auto records = std::views::values(promises_.stored());
    const std::vector<Workload> stored(records.begin(), records.end());
    require(to_json_text(stored) == to_json_text(scheduler_.workloads()),
            "2: a change was not stored");
    const std::string balances = to_json_text(scheduler_.balances());
    say("restart", scheduler_.memory());
    scheduler_ = Scheduler::restore(scheduler_.site(), scheduler_.memory(), stored).value();
    const std::uint64_t digest = digest_;
    decide();
    ++tally_["restart"];
    require(digest == digest_, "2: a restart led to decisions");
    require(balances == to_json_text(scheduler_.balances()), "2: a restart changed the books");
  }

  // What is left must be work that could not start even if it were all that waited.
  void check_leftovers() {
    Memory memory = scheduler_.memory();
    memory.pools.clear();
    for (const auto& [id, record] : promises_.stored()) {
      require(record.progress.phase == Phase::waiting, "5: {} neither waits nor ends", id.value);
      Scheduler alone =
          Scheduler::restore(scheduler_.site(), memory, std::span(&record, 1)).value();
      alone.decide();
      const Explanation why = alone.why(id).value();
      say("left over", scheduler_.why(id).value());
      require(why.rule == Rule::too_big || why.rule == Rule::not_allowed,
              "5: {} never ran, although by itself: {}", id.value, why.reason);
    }
  }

  Dice dice_;
  Tally& tally_;
  bool narrate_;
  Scheduler scheduler_;
  Promises promises_;
  std::map<WorkloadId, Truth> truths_;            // what the scheduler is never told
  std::map<WorkloadId, int> evicted_unprovoked_;  // since the last input, end or timer
  std::optional<Workload> last_ended_;
  std::int64_t last_id_ = 0;
  std::uint64_t digest_ = 0;
  int steps_ = 0;
};

}  // namespace

std::uint64_t run_seed(std::uint64_t seed, Tally& tally, bool narrate) {
  return World(seed, tally, narrate).run();
}

}  // namespace tenure::scheduler::testing
