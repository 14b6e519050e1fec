#pragma once

// The site's own history, as `tenure simulate` reads it.

#include "platform/context.hpp"
#include "platform/records.hpp"

namespace tenure::platform {

struct HistorySpan {
  std::optional<Time> from;  // half a year ago, if left out
};
BOOST_DESCRIBE_STRUCT(HistorySpan, (), (from))

struct OwnHistory {
  std::string site;   // a site file with today's nodes and budgets, and no people
  std::string trace;  // what has run; a rerun or a resize is a row of its own
  std::int64_t workloads = 0;
};
BOOST_DESCRIBE_STRUCT(OwnHistory, (), (site, trace, workloads))

Result<OwnHistory> own_history(const View& view, const HistorySpan& span);

}  // namespace tenure::platform
