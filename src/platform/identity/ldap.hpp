#pragma once

#include "platform/identity/directory.hpp"

namespace tenure::platform {

// Finds the person, and has the directory check their password. Empty if either is wrong. It blocks
// for some seconds at most; a directory that cannot be used is `Fault::unavailable`.
Result<std::optional<Person>> ask_ldap(const LdapSettings& settings, const std::string& name,
                                       const std::string& password);

}  // namespace tenure::platform
