#include "platform/planning/review.hpp"

#include "base/quantity.hpp"
#include "platform/audit/audit.hpp"
#include "platform/clock.hpp"
#include "platform/live.hpp"
#include "platform/notifications/notify.hpp"
#include "platform/planning/history.hpp"
#include "platform/site/applied.hpp"
#include "platform/site/stored.hpp"
#include "platform/storage/doors.hpp"
#include "platform/usage/term.hpp"
#include "site/merge.hpp"

namespace tenure::platform {
namespace {

constexpr const char* proposal_document = "min_proposal";
constexpr const char* reviewed_document = "reviewed_at";

const Access as_reviewer{.permission = anyone, .action = "reviewMins"};

Result<> save_proposal(const Write& write, const Proposal& proposal) {
  write.live.news().note("review");
  return save_document(write, proposal_document, to_json_text(proposal));
}

// Under the bounds, one that helps nobody in the replay is still not worth a change.
bool is_no_worse(const Proposal& proposal) {
  return proposal.proposed.finished >= proposal.today.finished &&
         proposal.proposed.mean_wait <= proposal.today.mean_wait;
}

Result<> conclude(const Write& write, const Result<>& proposed) {
  const MinReview review = TRY(min_review(write));
  std::string text = "The term's review of Mins is ready.";
  if (!proposed) {
    text =
        fmt::format("The term's review of Mins could not be made: {}.", proposed.error().message);
  } else if (review.review == site::Reviewing::automatic && review.proposal) {
    if (is_no_worse(*review.proposal)) {
      TRY(apply_proposal(write));
      text = "The term's review has changed the Mins.";
    } else {
      text += " It has not applied itself, since its replay is worse than today's.";
    }
  }
  return notify(write, write.live.news(), TRY(admins_of(write)),
                {.kind = Occasion::review, .text = text});
}

}  // namespace

Result<MinReview> min_review(const Transaction& transaction) {
  const site::Term term = TRY(term_settings(transaction));
  MinReview review{term.review.value_or(site::Reviewing::manual), largest_change_of(term)};
  if (review.review != site::Reviewing::off) review.next_due = term_at(term, transaction.now).until;
  if (const auto stored = TRY(load_document(transaction, proposal_document))) {
    review.proposal = TRY(decode_record<Proposal>(*stored));
  }
  return review;
}

Result<> propose_mins(const Steps& steps) {
  OwnHistory history;
  std::optional<int> bound;
  TRY(steps.platform.view(steps.access, [&](const View& view) -> Result<> {
    history = TRY(own_history(view, {}));
    bound = TRY(min_review(view)).largest_change;
    return {};
  }));
  if (history.workloads == 0)
    return fail(Fault::conflict, "no work has run in half a year, so there is nothing to go by");
  auto scenario = simulator::read_scenario({"the site, as it is exported", history.site},
                                           simulator::Source{"its history", history.trace});
  if (!scenario) return fail(Fault::conflict, "{}", scenario.error().message);
  Proposal proposal{TRY(simulator::advise(*std::move(scenario), bound))};
  return write_as(steps.platform, steps.access, [&](const Write& write) -> Result<> {
    proposal.made_at = write.now;
    TRY(audit(write, {.kind = "review", .name = to_text(write.now)}));
    return save_proposal(write, proposal);
  });
}

Result<> apply_proposal(const Write& write) {
  std::optional<Proposal> proposal = TRY(min_review(write)).proposal;
  if (!proposal || proposal->applied_at) {
    return fail(Fault::conflict, "there is no proposal that has not been applied; make one first");
  }
  site::SiteFile file = TRY(stored_site(write));
  for (const simulator::ProposedMin& min : proposal->mins) {
    site::Budget* budget = nullptr;
    for (site::Group& group : file.groups) {
      const auto found = std::ranges::find(group.budgets, min.pool, &site::Budget::pool);
      if (group.name == min.group && found != group.budgets.end()) budget = &*found;
    }
    if (budget == nullptr ||
        budget->min.value_or(site::Amounts{}).gpus.value_or(MilliGpu{}) != min.today) {
      return fail(Fault::conflict, "the Min of {} in {} is no longer {}; make a new proposal",
                  min.group, min.pool, to_text(min.today));
    }
    if (min.proposed != min.today)
      budget->min.emplace(budget->min.value_or(site::Amounts{})).gpus = min.proposed;
  }
  proposal->applied_at = write.now;
  proposal->applied_by = write.caller.name;
  TRY(save_proposal(write, *proposal));
  TRY(change_site(write, {std::move(file)}));
  return {};
}

// A site's first term has no review, since it was not there for the last.
Result<> review_if_due(Platform& platform) {
  Time began{};
  bool is_due = false;
  const bool is_new = TRY(read_as<bool>(platform, as_server, [&](const Read& read) -> Result<bool> {
    const site::Term term = TRY(term_settings(read));
    began = term_at(term, read.now).from;
    const std::optional<std::string> last = TRY(load_document(read, reviewed_document));
    is_due = last && term.review != site::Reviewing::off;
    return !last || TRY(decode_record<Time>(*last)) < began;
  }));
  if (!is_new) return {};
  const Result<> proposed = is_due ? propose_mins({platform, as_reviewer}) : Result<>{};
  if (!proposed && proposed.error().fault == Fault::unavailable) return proposed;
  const auto close_term = [&](const Result<>& outcome) {
    return write_as(platform, as_reviewer, [&](const Write& write) -> Result<> {
      TRY(save_document(write, reviewed_document, to_json_text(write.now)));
      return is_due ? conclude(write, outcome) : Result<>{};
    });
  };
  const Result<> closed = close_term(proposed);
  return closed || closed.error().fault == Fault::unavailable ? closed : close_term(closed);
}

}  // namespace tenure::platform
