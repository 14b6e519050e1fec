#pragma once

#include "platform/identity/users.hpp"
#include "site/roles.hpp"

namespace tenure::platform {

inline constexpr std::size_t most_roster_rows = 5000;

// What holds for each row that does not say otherwise.
struct RosterOptions {
  std::optional<std::string> group;
  std::optional<std::string> project;
  std::optional<std::string> expires;
  std::optional<Source> source;  // of the new users; local unless given
};
BOOST_DESCRIBE_STRUCT(RosterOptions, (), (group, project, expires, source))

// A group or project that someone is to be in.
struct Seat {
  int line = 0;
  std::string name;
  site::MemberRole role = site::MemberRole::member;
};

// All that a roster's rows say of one person.
struct RosterEntry {
  int line = 0;  // the first
  std::string user;
  UserChange details;
  std::vector<Seat> groups;
  std::vector<Seat> projects;
};

// Reads a CSV file as spreadsheets save it. An error names the line. It looks up Unix accounts, so
// keep it off the writer's thread.
Result<std::vector<RosterEntry>> read_roster(std::string_view bytes, const RosterOptions& options);

}  // namespace tenure::platform
