#pragma once

// Local users' passwords and invitations in the store. Nothing here is slow.

#include "platform/identity/users.hpp"

namespace tenure::platform {

// A code with which a local user chooses their password, once. Only its hash is stored.
struct Invitation {
  std::string user;
  std::string code;
  Time expires_at;
};
BOOST_DESCRIBE_STRUCT(Invitation, (), (user, code, expires_at))

// `Fault::conflict` for a user whose password a directory keeps.
Result<> check_local(const Transaction& transaction, const std::string& name);

// Empty if the user has no password, or does not exist.
Result<std::string> password_hash_of(const Transaction& transaction, const std::string& user);

// Also ends the user's invitation, and their sessions but for the one with `spared_token`.
Result<> save_password_hash(const Transaction& transaction, const std::string& user,
                            const std::string& hash, std::int64_t spared_token = 0);

// It takes the place of any earlier one. A password that the user has holds until it is used.
Result<Invitation> invite(const Transaction& transaction, const std::string& user);

// Whose invitation this is. One that is unknown, used or expired is `Fault::unauthenticated`.
Result<std::string> invited_user(const Transaction& transaction, std::string_view code);

}  // namespace tenure::platform
