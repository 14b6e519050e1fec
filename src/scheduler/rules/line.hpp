#pragma once

// Live workloads that ask the same form a line. What holds one of them holds all, so only the
// oldest is judged, and a cycle's cost follows the kinds of request instead of their number.

#include <array>

#include <set>

#include "scheduler/fleet/search.hpp"

namespace tenure::scheduler {

// What the lanes need to know of a request, besides its size.
struct Traits {
  int pool = none;
  int group = none;
  int queue = none;
  int workers = 1;
  Tier tier = Tier::quota;
  bool workspace = false;
  bool takes_loans = false;
  bool is_short = false;
  std::optional<Duration> time_limit;

  friend auto operator<=>(const Traits&, const Traits&) = default;
};

// All of a request that bears on whether it can start.
struct Ask : Traits {
  int project = none;
  Resources each;
  Bytes gpu_memory;
  std::string user;  // only where a rule looks at it
  std::vector<std::string> models;
  std::optional<std::string> device_class;
  std::optional<std::string> node;

  friend auto operator<=>(const Ask&, const Ask&) = default;
};

// Enough to tell whether work has room and funding, or could evict for them.
struct Bid {
  Traits ask;
  int option = 0;       // which of its line's
  int holdings = none;  // the meter of its user's use, where the least held goes first
  Resources charge;     // of all its workers
  Need need;
  std::array<Findings, 2> room;  // when it shares cards, and when it is alone
  // Of the room that evictions could make: when it borrows, and when it is within Min.
  std::array<Findings, 2> cleared;
  std::array<std::size_t, 2> cleared_by{};  // a digest of its rights at the time
};

// One way to meet an ask. There are several when its charge depends on the card.
struct Option : Bid {
  bool too_big = false;  // it could not start even if nothing ran
  int listing = none;    // in its group's backlog, while any of its line waits
};

struct Ticket {
  std::int64_t arrival = 0;
  Time submitted{};
  int work = none;

  friend auto operator<=>(const Ticket&, const Ticket&) = default;
};

struct Line {
  Ask ask;
  int members = 0;
  int waiting = 0;                                    // in either lane
  std::vector<Option> options;                        // lowest charge first
  boost::container::small_vector<int, 4> meters;      // its limits
  boost::container::small_vector<int, 2> timetables;  // the plans whose windows it obeys
  int holdings = none;
  int spent = none;           // a project that it is in, whose allowance is spent
  std::string forbidden;      // why it has no options
  std::set<Ticket> standard;  // those who wait in the standard lane
};

// A copy of an option's bid, kept beside its group's others. Each cycle reads all of these, and
// reading them in order is many times faster than visiting each line.
struct Listing {
  int line = none;
  Ticket first;  // in the standard lane; its work is `none` when nobody is
  Bid bid;
};

}  // namespace tenure::scheduler
