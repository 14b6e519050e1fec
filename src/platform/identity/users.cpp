#include "platform/identity/users.hpp"

#include "platform/clock.hpp"
#include "platform/identity/tokens.hpp"
#include "platform/secret_file.hpp"

namespace tenure::platform {

Result<> create_first_admin(const Transaction& transaction, const std::string& unix_account,
                            const std::filesystem::path& token_file) {
  if (!TRY(transaction.db.query("SELECT name FROM users LIMIT 1", {})).empty()) return {};
  const std::string name = "admin";
  TRY(transaction.db.execute(
      "INSERT INTO users (name, role, unix_account, created_at) "
      "VALUES ($1, $2, NULLIF($3, ''), $4)",
      {name, std::string(admin_role), unix_account, stored(transaction.now)}));
  // Before the commit: a crash in between then repeats the set-up, and cannot lock the admin out.
  return write_secret_file(token_file, TRY(issue_token(transaction, name)) + "\n");
}

Result<std::string> unix_account_of(const Transaction& transaction, const std::string& user) {
  const store::Rows rows = TRY(transaction.db.query(
      "SELECT unix_account FROM users WHERE name = $1 AND unix_account IS NOT NULL", {user}));
  return rows.empty() ? "" : rows[0].text(0);
}

}  // namespace tenure::platform
