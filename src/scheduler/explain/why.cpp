#include "scheduler/explain/why.hpp"

#include <algorithm>

#include "scheduler/cycle.hpp"
#include "scheduler/explain/reasons.hpp"
#include "scheduler/explain/suggestions.hpp"
#include "scheduler/inputs.hpp"
#include "scheduler/tenancy.hpp"
#include "scheduler/words.hpp"

namespace tenure::scheduler {
namespace {

// On whose GPUs it runs, and who may take them.
std::string terms_of(const State& state, const Work& work) {
  const Request& request = *work.request;
  if (work.tier() == Tier::spot) return "It is Spot, so any other work may evict it.";
  if (!request.gpus && !request.cpus && !request.memory && request.kind == Kind::pod) {
    return "It runs in the room that its claim holds.";
  }
  std::string text = fmt::format("It is guaranteed by the Min of group {}.", request.group);
  if (!work.progress.guaranteed) {
    std::vector<std::string> sources;
    if (work.progress.commons.any())
      sources.push_back(in_words(work.progress.commons) + " from the commons");
    for (const Loan& loan : work.progress.loans) {
      sources.push_back(fmt::format("{} from {}", in_words(loan.amount()), loan.lender));
    }
    if (work.progress.unbacked.any())
      sources.push_back(in_words(work.progress.unbacked) + " unbacked");
    text = sources.empty() ? "It is borrowing" : "It borrows " + some_of(sources);
    text += work.is_protected() ? ", and is protected from reclaim."
                                : ", so a group within its Min may evict it.";
  }
  if (!state.site().queues[state.ask_of(work).queue].preemptible) return text;
  return text + fmt::format(" Queue {} is preemptible.", request.queue);
}

std::string purpose_of(const Notice& notice) {
  const std::string claimant =
      notice.claimant ? fmt::format("workload {}", notice.claimant->value) : "";
  switch (notice.cause) {
    case Cause::reclaim: return claimant + " is reclaiming its group's Min";
    case Cause::recall: return "its lender has recalled the loan";
    case Cause::priority: return claimant + " outranks its queue";
    case Cause::spot: return claimant + " needs its room";
    case Cause::window: return "its window has closed";
    case Cause::node_lost: return "its node is lost";
    case Cause::maintenance: return "its node's maintenance has begun";
    case Cause::time_limit: return "it has reached its time limit";
    case Cause::restart: return "it is being rerun or resized";
    case Cause::cancel: break;
  }
  return "it has been cancelled";
}

// For work that claims, runs or leaves.
Explanation explain_placed(const State& state, const Work& work) {
  Explanation explanation{.outlook = Outlook::runs,
                          .guaranteed = work.progress.guaranteed,
                          .evictable = may_be_evicted(state, work),
                          .placement = work.progress.placement};
  if (const auto& notice = work.progress.notice) {
    explanation.reason = fmt::format("It is under notice, because {}. It must have left by {}.",
                                     purpose_of(*notice), to_text(notice->deadline));
    return explanation;
  }
  explanation.reason = terms_of(state, work);
  if (work.doomed()) {
    explanation.reason +=
        fmt::format(" Workload {} has claimed its room, and its notice will follow shortly.",
                    work.progress.victim_of->value);
  }
  if (work.phase() != Phase::claiming) return explanation;
  std::vector<std::string> victims;
  for (const int victim : work.victims) {
    explanation.victims.push_back(state.works[victim].id);
    victims.push_back(std::to_string(state.works[victim].id.value));
  }
  explanation.outlook = Outlook::claims;
  explanation.rule = Rule::victims_leaving;
  explanation.reason = fmt::format(
      "Its room is held, and it starts once {} left. {}",
      victims.empty() ? "the work that is there has"
                      : (victims.size() == 1 ? "workload " + victims[0] + " has"
                                             : "workloads " + some_of(victims) + " have"),
      explanation.reason);
  return explanation;
}

// For work that the last `decide` has failed.
Explanation explain_failed(const State& state, WorkloadId id) {
  const auto record = std::ranges::find(state.changes.workloads, id, &Workload::id);
  return {.outlook = Outlook::fails, .reason = record->progress.failure};
}

}  // namespace

Explanation explain(State& state, const Work& work) {
  if (work.phase() != Phase::waiting) return explain_placed(state, work);
  const Verdict verdict = judge(state, applicant_of(work));
  return {.outlook = Outlook::waits,
          .rule = rule_of(state, verdict),
          .reason = reason_for(state, verdict),
          .guaranteed = verdict.standing == Standing::within_min};
}

Result<Explanation> why(const State& state, WorkloadId id) {
  if (const auto found = state.slots.find(id); found != state.slots.end()) {
    const Work& work = state.works[found->second];
    if (work.phase() != Phase::waiting) return explain_placed(state, work);
  }
  State copy = state;
  copy.changes = {};
  TRY(live(copy, id));
  decide(copy);
  Work* work = live(copy, id).value_or(nullptr);
  if (work == nullptr) return explain_failed(copy, id);
  Explanation explanation = explain(copy, *work);
  if (explanation.outlook != Outlook::waits) return explanation;
  const Request request = *work->request;
  cancel(copy, *work);
  decide(copy);
  explanation.suggestions = suggestions_for(copy, request);
  return explanation;
}

Result<Explanation> dry_run(const State& state, const Request& request) {
  State copy = state;
  copy.changes = {};
  Explanation explanation;
  if (const Result<> accepted = submit(copy, trial_id, request); !accepted) {
    if (accepted.error().fault != Fault::refused) return std::unexpected(accepted.error());
    explanation = {.outlook = Outlook::refused, .reason = accepted.error().message};
  } else {
    decide(copy);
    Work* work = live(copy, trial_id).value_or(nullptr);
    explanation = work == nullptr ? explain_failed(copy, trial_id) : explain(copy, *work);
  }
  if (explanation.outlook == Outlook::runs || explanation.outlook == Outlook::claims)
    return explanation;
  copy = state;
  explanation.suggestions = suggestions_for(copy, request);
  return explanation;
}

}  // namespace tenure::scheduler
