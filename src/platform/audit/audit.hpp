#pragma once

// Writing the audit log. An entry goes in the transaction of its change, so that neither is ever
// stored without the other. Managers read the log: give it no secret, command or environment.

#include "base/json.hpp"
#include "platform/context.hpp"

namespace tenure::platform {

struct Actor {
  std::string user;         // empty when the server acts by itself
  std::string_view action;  // an operation's name, such as "signIn"
  std::string address;
};

Actor actor_of(const Read& request);

struct Event {
  std::string_view kind;  // of the thing concerned: "user", "group_member"
  std::string name;
  std::optional<std::string> before;   // JSON; none for what is new
  std::optional<std::string> after;    // JSON; none for what is gone
  std::optional<std::string> refusal;  // why, if it was only an attempt
};

// An event whose `before` and `after` are given and equal is no change, and is left out.
Result<> audit(const Transaction& transaction, const Actor& actor, const Event& event);

// The same, by the request's caller and operation.
Result<> audit(const Read& request, const Event& event);

// Runs a change. If that audits nothing, notes at least who asked for what.
Result<> with_audit(const Write& write, const std::function<Result<>(const Write&)>& change);

// The id of the newest entry, or 0.
Result<std::int64_t> last_audit_id(const Transaction& transaction);

}  // namespace tenure::platform
