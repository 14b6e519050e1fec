// What a user's fields may hold.

#include "base/text.hpp"
#include "platform/identity/users.hpp"
#include "site/checks.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t longest_text = 254;

Result<> assign(std::string_view field, const std::optional<std::string>& given,
                std::optional<std::string>& into) {
  if (!given) return {};
  const std::string_view text = trimmed(*given);
  if (text.size() > longest_text) {
    return fail(Fault::invalid, "{} has {} bytes, over the limit of {}", field, text.size(),
                longest_text);
  }
  if (printable(text) != text) {
    return fail(Fault::invalid, "{} is {}, which has a line break or another control character",
                field, in_quotes(text));
  }
  into = text.empty() ? std::nullopt : std::optional<std::string>(text);
  return {};
}

Result<std::optional<Time>> parse_expiry(std::string_view text) {
  if (text.empty() || lower_case(text) == "never") return std::nullopt;
  Result<Time> time = parse_time(text);
  if (!time) time = parse_time(fmt::format("{}T23:59:59Z", text));
  if (time) return *time;
  return fail(Fault::invalid,
              "the expiry {} is not a day such as 2027-06-30 (year first), a time such as "
              "2027-06-30T18:00:00+02:00, or never",
              in_quotes(text));
}

}  // namespace

Result<> check_user_name(std::string_view name) {
  TRY(site::check_name(name));
  if (lower_case(name) == name) return {};
  return fail(Fault::invalid, "users' names are in lower case; write {} as {}", in_quotes(name),
              in_quotes(lower_case(name)));
}

UserState state_of(const User& user, Time now) {
  if (user.disabled) return UserState::disabled;
  return user.expires_at && *user.expires_at <= now ? UserState::expired : UserState::active;
}

Result<> check_active(const User& user) {
  if (user.state == UserState::active) return {};
  if (user.state == UserState::expired && user.expires_at) {
    return fail(Fault::refused, "the account {} expired at {}; an admin can extend it", user.name,
                to_text(*user.expires_at));
  }
  return fail(Fault::refused, "the account {} is disabled; an admin can enable it", user.name);
}

Result<User> changed(User user, const UserChange& change, Time now) {
  TRY(assign("full_name", change.full_name, user.full_name));
  TRY(assign("email", change.email, user.email));
  TRY(assign("unix_account", change.unix_account, user.unix_account));
  if (user.email && (!user.email->contains('@') || user.email->contains(' '))) {
    return fail(Fault::invalid, "email is {}, which is not an address", in_quotes(*user.email));
  }
  if (user.unix_account == "root") {
    return fail(Fault::refused, "nothing runs as root; link {} to another Unix account", user.name);
  }
  if (change.expires_at) user.expires_at = TRY(parse_expiry(trimmed(*change.expires_at)));
  user.role = change.role.value_or(user.role);
  user.source = change.source.value_or(user.source);
  user.disabled = change.disabled.value_or(user.disabled);
  user.state = state_of(user, now);
  return user;
}

}  // namespace tenure::platform
