#include "platform/identity/ldap.hpp"

#include <ldap.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/text.hpp"

namespace tenure::platform {
namespace {

constexpr timeval patience{.tv_sec = 5, .tv_usec = 0};

// Lasting ids, as OpenLDAP, Active Directory and 389 Directory Server name them.
constexpr std::array id_attributes{"entryUUID", "objectGUID", "nsUniqueId"};

struct Entry {
  std::string dn;
  std::map<std::string, std::vector<std::string>> values;

  [[nodiscard]] std::optional<std::string> first(const std::string& attribute) const {
    const auto found = values.find(attribute);
    return found == values.end() ? std::nullopt : std::optional(found->second.at(0));
  }
};

berval view_of(const std::string& text) {
  return {.bv_len = text.size(), .bv_val = const_cast<char*>(text.data())};
}

// `(attribute=value)`, where nothing in `value` is taken for a part of the filter.
std::string equals(std::string_view attribute, std::string_view value) {
  std::string filter = fmt::format("({}=", attribute);
  for (const unsigned char byte : value) filter += fmt::format("\\{:02x}", byte);
  return filter + ')';
}

// libldap gives up on a TLS handshake only if the link is asynchronous, but tries a host's other
// addresses only if it is not. So it becomes so once it is connected.
int limit_handshake(LDAP* ldap, Sockbuf* socket, LDAPURLDesc* /*url*/, sockaddr* /*address*/,
                    ldap_conncb* /*self*/) {
  int on =
      1;  // any address will do, and LDAP_OPT_ON's would need the library loaded from the start
  ber_sockbuf_ctrl(socket, LBER_SB_OPT_SET_NONBLOCK, &on);
  return ldap_set_option(ldap, LDAP_OPT_CONNECT_ASYNC, &on);
}

constexpr ldap_conncb on_connect{.lc_add = limit_handshake,
                                 .lc_del = [](LDAP*, Sockbuf*, ldap_conncb*) {}};

class Link {
 public:
  explicit Link(const LdapSettings& settings) : settings_(settings) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() {
    if (ldap_ != nullptr) ldap_unbind_ext_s(ldap_, nullptr, nullptr);
  }

  Result<> open() {
    TRY(check(ldap_initialize(&ldap_, settings_.url.c_str()), "reading its URL"));
    const int version = LDAP_VERSION3;
    const int demand = LDAP_OPT_X_TLS_DEMAND;
    const int as_client = 0;
    ldap_set_option(ldap_, LDAP_OPT_PROTOCOL_VERSION, &version);
    ldap_set_option(ldap_, LDAP_OPT_REFERRALS, LDAP_OPT_OFF);
    ldap_set_option(ldap_, LDAP_OPT_NETWORK_TIMEOUT, &patience);
    ldap_set_option(ldap_, LDAP_OPT_TIMEOUT, &patience);
    ldap_set_option(ldap_, LDAP_OPT_CONNECT_CB, &on_connect);
    ldap_set_option(ldap_, LDAP_OPT_X_TLS_REQUIRE_CERT, &demand);
    if (settings_.ca_file) {
      ldap_set_option(ldap_, LDAP_OPT_X_TLS_CACERTFILE, settings_.ca_file->c_str());
      TRY(check(ldap_set_option(ldap_, LDAP_OPT_X_TLS_NEWCTX, &as_client), "reading ca_file"));
    }
    if (settings_.start_tls.value_or(false)) {
      TRY(check(ldap_start_tls_s(ldap_, nullptr, nullptr), "starting TLS"));
    }
    return check(bind(settings_.bind_dn.value_or(""), settings_.bind_password.value_or("")),
                 "binding for the search");
  }

  Result<bool> accepts(const std::string& dn, const std::string& password) {
    const int code = bind(dn, password);
    // The second is how some directories turn away an account that is locked.
    if (code == LDAP_INVALID_CREDENTIALS || code == LDAP_UNWILLING_TO_PERFORM) return false;
    TRY(check(code, "checking the password"));
    return true;
  }

  Result<std::vector<Entry>> search(const std::string& base, const std::string& filter,
                                    std::vector<std::string> attributes) {
    std::vector<char*> wanted(attributes.size() + 1);
    std::ranges::transform(attributes, wanted.begin(), [](auto& name) { return name.data(); });
    LDAPMessage* reply = nullptr;
    timeval limit = patience;
    const int code = ldap_search_ext_s(ldap_, base.c_str(), LDAP_SCOPE_SUBTREE, filter.c_str(),
                                       wanted.data(), 0, nullptr, nullptr, &limit, 0, &reply);
    const std::unique_ptr<LDAPMessage, decltype(&ldap_msgfree)> owned(reply, ldap_msgfree);
    TRY(check(code, "searching " + base));
    std::vector<Entry> entries;
    for (auto* at = ldap_first_entry(ldap_, reply); at != nullptr;
         at = ldap_next_entry(ldap_, at)) {
      entries.push_back(read(at, attributes));
    }
    return entries;
  }

 private:
  int bind(const std::string& dn, const std::string& password) {
    berval secret = view_of(password);
    return ldap_sasl_bind_s(ldap_, dn.c_str(), nullptr, &secret, nullptr, nullptr, nullptr);
  }

  Entry read(LDAPMessage* message, const std::vector<std::string>& attributes) {
    const std::unique_ptr<char, decltype(&ldap_memfree)> dn(ldap_get_dn(ldap_, message),
                                                            ldap_memfree);
    Entry entry{.dn = dn ? dn.get() : ""};
    for (const std::string& attribute : attributes) {
      berval** values = ldap_get_values_len(ldap_, message, attribute.c_str());
      for (int i = 0; i < ldap_count_values_len(values); ++i) {
        entry.values[attribute].emplace_back(values[i]->bv_val, values[i]->bv_len);
      }
      ldap_value_free_len(values);
    }
    return entry;
  }

  static Result<> check(int code, std::string_view step) {
    if (code == LDAP_SUCCESS) return {};
    return fail(Fault::unavailable, "the LDAP directory cannot be used ({}: {})", step,
                ldap_err2string(code));
  }

  const LdapSettings& settings_;
  LDAP* ldap_ = nullptr;
};

// Each group by both its common name and its DN, since a mapping may give either.
Result<std::vector<std::string>> groups_of(Link& link, const std::string& base,
                                           const std::string& dn, const std::string& name) {
  const std::string filter = fmt::format("(|{}{}{})", equals("member", dn),
                                         equals("uniqueMember", dn), equals("memberUid", name));
  std::vector<std::string> groups;
  for (Entry& group : TRY(link.search(base, filter, {"cn"}))) {
    groups.push_back(group.dn);
    std::ranges::move(group.values["cn"], std::back_inserter(groups));
  }
  return groups;
}

}  // namespace

Result<std::optional<Person>> ask_ldap(const LdapSettings& settings, const std::string& name,
                                       const std::string& password) {
  // With no password, LDAP takes a bind as anonymous, and lets it pass.
  if (password.empty()) return std::nullopt;
  const std::string name_from = settings.name_from.value_or("uid");
  const std::string full_name_from = settings.full_name_from.value_or("cn");
  const std::string email_from = settings.email_from.value_or("mail");
  std::vector<std::string> attributes{name_from, full_name_from, email_from};
  attributes.insert(attributes.end(), id_attributes.begin(), id_attributes.end());
  if (settings.unix_account_from) attributes.push_back(*settings.unix_account_from);

  Link link(settings);
  TRY(link.open());
  const std::string filter =
      fmt::format("(&{}{})", equals(name_from, name), settings.user_filter.value_or(""));
  std::vector<Entry> found = TRY(link.search(settings.user_base, filter, attributes));
  if (found.size() != 1 || found[0].dn.empty()) return std::nullopt;
  Entry& entry = found[0];
  // A directory matches many spellings of a name, and each would get attempts of its own.
  const std::vector<std::string>& names = entry.values[name_from];
  const auto spelling = std::ranges::find(names, name, lower_case);
  if (spelling == names.end()) return std::nullopt;

  Person person{.source = Source::ldap,
                .subject = lower_case(entry.dn),
                .name = name,
                .full_name = entry.first(full_name_from),
                .email = entry.first(email_from)};
  for (const char* id : id_attributes) person.subject = entry.first(id).value_or(person.subject);
  if (settings.unix_account_from) person.unix_account = entry.first(*settings.unix_account_from);
  if (settings.group_base) {
    person.groups = TRY(groups_of(link, *settings.group_base, entry.dn, *spelling));
  }
  if (!TRY(link.accepts(entry.dn, password))) return std::nullopt;
  return person;
}

}  // namespace tenure::platform
