#include "platform/identity/accounts.hpp"

#include "platform/identity/tokens.hpp"
#include "platform/secret_file.hpp"
#include "platform/tenancy/uses.hpp"

namespace tenure::platform {
namespace {

Result<> replace_admin_token(const Transaction& transaction, const Actor& actor,
                             const std::filesystem::path& file) {
  TRY(revoke_tokens(transaction, first_admin, TokenKind::file));
  const IssuedToken issued = TRY(issue_token(
      transaction, {.user = first_admin, .name = file.filename(), .kind = TokenKind::file}));
  TRY(audit(transaction, actor,
            {.kind = "token", .name = first_admin, .after = to_json_text<Token>(issued)}));
  // Before the commit: a crash in between then repeats the set-up, and cannot lock the admin out.
  return write_secret_file(file, issued.token + "\n");
}

}  // namespace

Result<User> add_user(const Transaction& transaction, const Actor& actor, const std::string& name,
                      const UserChange& details) {
  User user = TRY(create_user(transaction, name, details));
  TRY(audit(transaction, actor, {.kind = "user", .name = name, .after = to_json_text(user)}));
  return user;
}

Result<User> change_user(const Transaction& transaction, const Actor& actor,
                         const std::string& name, const UserChange& change) {
  const User before = TRY(find_user(transaction, name));
  User after = TRY(update_user(transaction, name, change));
  TRY(audit(transaction, actor, {"user", name, to_json_text(before), to_json_text(after)}));
  return after;
}

Result<User> delete_user(const Write& write, const std::string& name) {
  User user = TRY(find_user(write, name));
  TRY(release_user(write, name));
  TRY(remove_user(write, name));
  TRY(audit(write, {.kind = "user", .name = name, .before = to_json_text(user)}));
  return user;
}

Result<> create_first_admin(const Transaction& transaction, const std::string& unix_account,
                            const std::filesystem::path& token_file) {
  if (!TRY(transaction.db.query("SELECT name FROM users LIMIT 1", {})).empty()) return {};
  const Actor server{.action = "firstStart"};
  TRY(add_user(transaction, server, first_admin,
               {.role = SystemRole::admin, .unix_account = unix_account}));
  return replace_admin_token(transaction, server, token_file);
}

Result<> recover_admin(const Transaction& transaction, const std::filesystem::path& token_file) {
  const Actor server{.action = "recoverAdmin"};
  const UserChange sound{
      .role = SystemRole::admin, .source = Source::local, .expires_at = "never", .disabled = false};
  const auto restore = TRY(user_named(transaction, first_admin)) ? change_user : add_user;
  TRY(restore(transaction, server, first_admin, sound));
  return replace_admin_token(transaction, server, token_file);
}

}  // namespace tenure::platform
