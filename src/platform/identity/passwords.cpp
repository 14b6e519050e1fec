#include "platform/identity/passwords.hpp"

#include "base/text.hpp"
#include "platform/clock.hpp"
#include "platform/identity/secrets.hpp"
#include "platform/identity/tokens.hpp"

namespace tenure::platform {
namespace {

constexpr Duration invitation_life = std::chrono::days(14);
constexpr std::size_t code_bytes = 16;

}  // namespace

Result<> check_local(const Transaction& transaction, const std::string& name) {
  const User user = TRY(find_user(transaction, name));
  if (user.source == Source::local) return {};
  return fail(Fault::conflict, "{} signs in by {}, so their password is kept there", name,
              to_word(user.source));
}

Result<std::string> password_hash_of(const Transaction& transaction, const std::string& user) {
  if (!check_user_name(user)) return "";
  const store::Rows rows = TRY(transaction.db.query(
      "SELECT password_hash FROM users WHERE name = $1 AND password_hash IS NOT NULL", {user}));
  return rows.empty() ? "" : rows[0].text(0);
}

Result<> save_password_hash(const Transaction& transaction, const std::string& user,
                            const std::string& hash, std::int64_t spared_token) {
  TRY(check_local(transaction, user));
  TRY(revoke_tokens(transaction, user, TokenKind::session, spared_token));
  TRY(transaction.db.execute("DELETE FROM invitations WHERE user_name = $1", {user}));
  return transaction.db.execute("UPDATE users SET password_hash = $1 WHERE name = $2",
                                {hash, user});
}

Result<Invitation> invite(const Transaction& transaction, const std::string& user) {
  TRY(check_local(transaction, user));
  // The letters keep a spreadsheet from taking a code for a number.
  const std::string code = "inv" + TRY(random_secret(code_bytes));
  const Time expiry = transaction.now + invitation_life;
  TRY(transaction.db.execute(
      "INSERT INTO invitations (user_name, hash, expires_at) VALUES ($1, $2, $3) "
      "ON CONFLICT (user_name) DO UPDATE SET hash = excluded.hash, expires_at = "
      "excluded.expires_at",
      {user, digest_of(code), stored(expiry)}));
  return Invitation{user, code, expiry};
}

Result<std::string> invited_user(const Transaction& transaction, std::string_view code) {
  const store::Rows rows = TRY(
      transaction.db.query("SELECT user_name FROM invitations WHERE hash = $1 AND expires_at > $2",
                           {digest_of(lower_case(trimmed(code))), stored(transaction.now)}));
  if (!rows.empty()) return rows[0].text(0);
  return fail(Fault::unauthenticated,
              "that invitation is unknown, used or expired; an admin can make another");
}

}  // namespace tenure::platform
