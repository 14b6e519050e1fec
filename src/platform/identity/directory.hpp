#pragma once

#include "platform/context.hpp"
#include "platform/identity/settings.hpp"
#include "platform/identity/users.hpp"

namespace tenure::platform {

// Someone for whom LDAP or an OIDC provider has just vouched.
struct Person {
  Source source = Source::ldap;
  std::string subject;  // the directory's name for them, which outlasts a change of `name`
  std::string name;
  std::optional<std::string> full_name;
  std::optional<std::string> email;
  std::optional<std::string> unix_account;
  std::vector<std::string> groups;
};

// Unlinks a Unix account that is missing, or root's, or a service's. Keep it off the writer's
// thread.
void vet_unix_account(Person& person);

// Finds or makes the person's user, and brings its details and mapped groups up to date. A user of
// the same name who is local, or someone else, is never taken over: that is `Fault::forbidden`.
Result<User> welcome(const Write& write, const Person& person, const DirectorySettings& settings);

}  // namespace tenure::platform
