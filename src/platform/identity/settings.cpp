#include "platform/identity/settings.hpp"

#include "base/file.hpp"
#include "base/yaml.hpp"
#include "http/url.hpp"
#include "platform/identity/tokens.hpp"
#include "site/checks.hpp"

namespace tenure::platform {
namespace {

using site::At;

Result<> check_directory(const DirectorySettings& directory, const At& at) {
  for (std::size_t i = 0; i < directory.groups.size(); ++i) {
    TRY(((at / "groups")[i] / "group").locate(site::check_name(directory.groups[i].group)));
  }
  if (directory.ca_file) TRY((at / "ca_file").locate(read_file(*directory.ca_file, largest_yaml)));
  return {};
}

Result<> check_ldap(const LdapSettings& ldap, const At& at) {
  const bool plain = ldap.url.starts_with("ldap://");
  const bool start_tls = ldap.start_tls.value_or(false);
  if ((!plain && !ldap.url.starts_with("ldaps://")) ||
      ldap.url.find_first_of(" ,") < ldap.url.size()) {
    return (at / "url").fail("give one URL that begins with ldaps:// or ldap://");
  }
  if (plain && !start_tls && !http::is_loopback(ldap.url)) {
    return (at / "url")
        .fail(
            "passwords would cross the network in clear; use ldaps://, or add "
            "start_tls: true");
  }
  if (!plain && start_tls) return (at / "start_tls").fail("ldaps:// has TLS from the start");
  if (ldap.bind_dn.has_value() == ldap.bind_password.value_or("").empty()) {
    return at.fail("give both bind_dn and bind_password, or neither");
  }
  if (!ldap.groups.empty() && !ldap.group_base) {
    return (at / "groups").fail("add group_base, to say where the directory keeps its groups");
  }
  if (ldap.user_filter && !ldap.user_filter->starts_with('(')) {
    return (at / "user_filter").fail("a filter is in brackets, as in (objectClass=person)");
  }
  return check_directory(ldap, at);
}

}  // namespace

Result<SignInSettings> parse_sign_in_settings(std::string_view yaml) {
  const YamlDocument document = TRY(parse_yaml(yaml));
  SignInSettings settings = TRY(document.as<SignInSettings>());
  const At top(document.lines);
  if (settings.session) {
    TRY((top / "session").within(settings.session->count(), 1, longest_token_life.count()));
  }
  if (settings.ldap) TRY(check_ldap(*settings.ldap, top / "ldap"));
  if (settings.oidc) {
    TRY((top / "oidc" / "issuer").locate(http::check_private(settings.oidc->issuer)));
    TRY(check_directory(*settings.oidc, top / "oidc"));
  }
  return settings;
}

}  // namespace tenure::platform
