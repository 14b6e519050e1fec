#pragma once

#include "platform/context.hpp"
#include "platform/rosters/roster.hpp"

namespace tenure::platform {

enum class Enrolling : std::uint8_t { create, update, keep };
BOOST_DESCRIBE_ENUM(Enrolling, create, update, keep)

// What a roster does for one person, and how their account then stands.
struct Enrolled {
  int line = 0;
  std::string user;
  Enrolling action = Enrolling::keep;
  std::optional<std::string> full_name;
  std::optional<std::string> email;
  std::optional<std::string> unix_account;
  std::optional<Time> expires_at;
  UserState state = UserState::active;
  std::map<std::string, site::MemberRole> groups;  // that they join, or rise in
  std::map<std::string, site::MemberRole> projects;
  std::optional<std::string> invitation;  // for a new local user; never in a preview
};
BOOST_DESCRIBE_STRUCT(Enrolled, (),
                      (line, user, action, full_name, email, unix_account, expires_at, state,
                       groups, projects, invitation))

// A roster only ever adds. Someone who has an account keeps its details and their higher roles, and
// an expiry can only move later. An error names the line.
Result<std::vector<Enrolled>> preview(const Transaction& transaction,
                                      const std::vector<RosterEntry>& roster);

// Does just what `preview` says.
Result<std::vector<Enrolled>> enrol(const Write& write, const std::vector<RosterEntry>& roster);

}  // namespace tenure::platform
