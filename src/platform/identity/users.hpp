#pragma once

// Users in the store. A name that is not there is `Fault::not_found`. Callers audit the changes.

#include <filesystem>
#include <string>

#include "platform/records.hpp"

namespace tenure::platform {

enum class SystemRole : std::uint8_t { user, manager, admin };
BOOST_DESCRIBE_ENUM(SystemRole, user, manager, admin)

// Who vouches for a user. Nobody can sign in as them in another way.
enum class Source : std::uint8_t { local, ldap, oidc };
BOOST_DESCRIBE_ENUM(Source, local, ldap, oidc)

enum class UserState : std::uint8_t { active, disabled, expired };
BOOST_DESCRIBE_ENUM(UserState, active, disabled, expired)

// It holds no secret, so it may be shown and audited whole.
struct User {
  std::int64_t id = 0;  // never used again
  std::string name;
  std::optional<std::string> full_name;
  std::optional<std::string> email;
  SystemRole role = SystemRole::user;
  Source source = Source::local;
  std::optional<std::string> unix_account;  // that their work runs as
  std::optional<Time> expires_at;
  bool disabled = false;
  UserState state = UserState::active;  // follows from the last two
  Time created_at;
};
BOOST_DESCRIBE_STRUCT(User, (),
                      (id, name, full_name, email, role, source, unix_account, expires_at, disabled,
                       state, created_at))

// What is left out is kept, and empty text clears.
struct UserChange {
  std::optional<std::string> full_name;
  std::optional<std::string> email;
  std::optional<SystemRole> role;
  std::optional<Source> source;
  std::optional<std::string> unix_account;
  std::optional<std::string> expires_at;  // RFC 3339, or a day (to its end, in UTC), or `never`
  std::optional<bool> disabled;
};
BOOST_DESCRIBE_STRUCT(UserChange, (),
                      (full_name, email, role, source, unix_account, expires_at, disabled))

struct NewUser : UserChange {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(NewUser, (UserChange), (name))

struct UserFilter : Page {
  std::optional<SystemRole> role;
  std::optional<Source> source;
  std::optional<UserState> state;
  std::optional<std::string> search;  // a part of the name, full name or email
};
BOOST_DESCRIBE_STRUCT(UserFilter, (Page), (role, source, state, search))

Result<std::optional<User>> user_named(const Transaction& transaction, const std::string& name);
Result<User> find_user(const Transaction& transaction, const std::string& name);
// Oldest first.
Result<std::vector<User>> list_users(const Transaction& transaction, const UserFilter& filter);

// `user` with the change checked and made. Nothing is stored.
Result<User> changed(User user, const UserChange& change, Time now);
// Names are in lower case, so that a directory that ignores case finds the same person.
Result<> check_user_name(std::string_view name);

Result<User> create_user(const Transaction& transaction, const std::string& name,
                         const UserChange& details);
// The site keeps at least one admin who is not disabled and does not expire.
Result<User> update_user(const Transaction& transaction, const std::string& name,
                         const UserChange& change);
// Refused for someone who has had workloads: a newcomer with the name would inherit them. Rows that
// refer to `users (name)` must go with it, by ON DELETE CASCADE.
Result<> remove_user(const Transaction& transaction, const std::string& name);

UserState state_of(const User& user, Time now);
// `Fault::refused`, with the reason, if the account is disabled or has expired.
Result<> check_active(const User& user);

// On a site with no users, makes `admin`, linked to `unix_account` unless that is empty, and puts
// a token for it in `token_file`.
Result<> create_first_admin(const Transaction& transaction, const std::string& unix_account,
                            const std::filesystem::path& token_file);
// Makes `admin` a local admin in good standing, whatever became of it, and replaces that token.
Result<> recover_admin(const Transaction& transaction, const std::filesystem::path& token_file);
inline constexpr const char* first_admin = "admin";

// The Unix account that a user's work runs as. Empty if none is linked.
Result<std::string> unix_account_of(const Transaction& transaction, const std::string& user);
// The oldest user who is linked to the account. Empty if none is.
Result<std::string> user_linked_to(const Transaction& transaction, const std::string& account);

}  // namespace tenure::platform
