#pragma once

// The term's review of Mins.

#include "platform/context.hpp"
#include "simulator/advisor.hpp"
#include "site/term.hpp"

namespace tenure::platform {

struct Proposal : simulator::Advice {
  Time made_at{};
  std::optional<Time> applied_at;
  std::optional<std::string> applied_by;  // empty if it applied itself
};
BOOST_DESCRIBE_STRUCT(Proposal, (simulator::Advice), (made_at, applied_at, applied_by))

struct MinReview {
  site::Reviewing review = site::Reviewing::manual;
  std::optional<int> largest_change;  // in percent
  std::optional<Time> next_due;
  std::optional<Proposal> proposal;  // the last
};
BOOST_DESCRIBE_STRUCT(MinReview, (), (review, largest_change, next_due, proposal))

Result<MinReview> min_review(const Transaction& transaction);

// Replays the site's history, which may take long, and stores the proposal.
Result<> propose_mins(const Steps& steps);
// Refused if a Min has changed since the proposal was made.
Result<> apply_proposal(const Write& write);

// Makes the review if a term has begun since the last, tells the admins, and perhaps applies it.
Result<> review_if_due(Platform& platform);

}  // namespace tenure::platform
