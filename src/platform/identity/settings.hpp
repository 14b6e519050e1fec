#pragma once

// The file that `serve --sign-in` names. It is apart from the site file because it holds a secret,
// and because it is for whoever runs the server to say which hosts that may call.

#include "base/json.hpp"

namespace tenure::platform {

// People in the directory's group are members, or admins, of the site's.
struct GroupMapping {
  std::string directory;
  std::string group;
  std::optional<bool> admin;
};
BOOST_DESCRIBE_STRUCT(GroupMapping, (), (directory, group, admin))

// Which of a directory's people get an account at their first sign-in.
enum class NewUsers : std::uint8_t { mapped, all, none };
BOOST_DESCRIBE_ENUM(NewUsers, mapped, all, none)

struct DirectorySettings {
  std::vector<GroupMapping> groups;
  std::optional<NewUsers> new_users;
  std::optional<std::string> ca_file;
  // The attributes or claims that these come from.
  std::optional<std::string> name_from;
  std::optional<std::string> full_name_from;
  std::optional<std::string> email_from;
  std::optional<std::string> unix_account_from;
};
BOOST_DESCRIBE_STRUCT(DirectorySettings, (),
                      (groups, new_users, ca_file, name_from, full_name_from, email_from,
                       unix_account_from))

struct LdapSettings : DirectorySettings {
  std::string url;
  std::optional<bool> start_tls;
  std::optional<std::string> bind_dn;
  std::optional<std::string> bind_password;
  std::string user_base;
  std::optional<std::string> user_filter;
  std::optional<std::string> group_base;
};
BOOST_DESCRIBE_STRUCT(LdapSettings, (DirectorySettings),
                      (url, start_tls, bind_dn, bind_password, user_base, user_filter, group_base))

struct OidcSettings : DirectorySettings {
  std::string issuer;
  std::string client_id;
  std::optional<std::string> scope;
  std::optional<std::string> groups_from;
  std::optional<std::string> name_suffix;  // that names must have, and lose: `@example.edu`
};
BOOST_DESCRIBE_STRUCT(OidcSettings, (DirectorySettings),
                      (issuer, client_id, scope, groups_from, name_suffix))

struct SignInSettings {
  std::optional<Duration> session;  // how long a sign-in lasts
  std::optional<LdapSettings> ldap;
  std::optional<OidcSettings> oidc;
};
BOOST_DESCRIBE_STRUCT(SignInSettings, (), (session, ldap, oidc))

// An error names the line. A setting that would send secrets over a network in clear is one.
Result<SignInSettings> parse_sign_in_settings(std::string_view yaml);

}  // namespace tenure::platform
