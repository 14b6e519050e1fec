#include "platform/identity/users.hpp"

#include "base/text.hpp"
#include "platform/clock.hpp"
#include "platform/identity/counters.hpp"

namespace tenure::platform {
namespace {

std::optional<std::string> text_or_none(const store::Row& row, std::size_t column) {
  return row.is_null(column) ? std::nullopt : std::optional(row.text(column));
}

store::Value text_or_null(const std::optional<std::string>& text) {
  return text ? store::Value{*text} : store::Value{};
}

Result<std::vector<User>> select_users(const Transaction& transaction, std::string_view where,
                                       const store::Values& parameters) {
  const std::string sql = fmt::format(
      "SELECT id, name, full_name, email, role, source, unix_account, expires_at, disabled, "
      "created_at FROM users WHERE {}",
      where);
  std::vector<User> users;
  for (const store::Row& row : TRY(transaction.db.query(sql, parameters))) {
    User& user = users.emplace_back();
    user.id = row.integer(0);
    user.name = row.text(1);
    user.full_name = text_or_none(row, 2);
    user.email = text_or_none(row, 3);
    user.role = TRY(parse_word<SystemRole>(row.text(4)));
    user.source = TRY(parse_word<Source>(row.text(5)));
    user.unix_account = text_or_none(row, 6);
    if (!row.is_null(7)) user.expires_at = time_from(row.integer(7));
    user.disabled = row.integer(8) != 0;
    user.created_at = time_from(row.integer(9));
    user.state = state_of(user, transaction.now);
  }
  return users;
}

Result<> save(const Transaction& transaction, const User& user) {
  return transaction.db.execute(
      "INSERT INTO users (name, id, full_name, email, role, source, unix_account, expires_at, "
      "disabled, created_at, stop_work_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) "
      "ON CONFLICT (name) DO UPDATE SET full_name = excluded.full_name, email = excluded.email, "
      "role = excluded.role, source = excluded.source, unix_account = excluded.unix_account, "
      "expires_at = excluded.expires_at, disabled = excluded.disabled, "
      "stop_work_at = excluded.stop_work_at",
      {user.name, user.id, text_or_null(user.full_name), text_or_null(user.email),
       std::string(to_word(user.role)), std::string(to_word(user.source)),
       text_or_null(user.unix_account), stored_or_null(user.expires_at),
       std::int64_t{user.disabled}, stored(user.created_at),
       stored_or_null(user.disabled ? transaction.now : user.expires_at)});
}

bool is_lasting_admin(const User& user) {
  return user.role == SystemRole::admin && !user.disabled && !user.expires_at;
}

Result<> check_not_last_admin(const Transaction& transaction, const User& user) {
  if (!is_lasting_admin(user)) return {};
  const std::vector<User> others = TRY(select_users(
      transaction, "role = 'admin' AND disabled = 0 AND expires_at IS NULL AND name <> $1 LIMIT 1",
      {user.name}));
  if (!others.empty()) return {};
  return fail(Fault::conflict,
              "{} is the last admin who is not disabled and does not expire; make another first",
              user.name);
}

std::string pattern_containing(std::string_view text) {
  std::string pattern = "%";
  for (const char letter : printable(text)) {
    if (std::string_view("%_!").contains(letter)) pattern += '!';
    pattern += letter;
  }
  return pattern + '%';
}

}  // namespace

Result<std::optional<User>> user_named(const Transaction& transaction, const std::string& name) {
  if (!check_user_name(name)) return std::nullopt;
  std::vector<User> users = TRY(select_users(transaction, "name = $1", {name}));
  return users.empty() ? std::nullopt : std::optional(std::move(users[0]));
}

Result<User> find_user(const Transaction& transaction, const std::string& name) {
  std::optional<User> user = TRY(user_named(transaction, name));
  if (!user) return fail(Fault::not_found, "there is no user {}", in_quotes(name));
  return *std::move(user);
}

Result<std::vector<User>> list_users(const Transaction& transaction, const UserFilter& filter) {
  std::string where = "id > $1";
  store::Values values{filter.after.value_or(0), TRY(filter.size())};
  const auto require = [&](std::string_view condition, store::Value value) {
    values.push_back(std::move(value));
    where += " AND " + fmt::format(fmt::runtime(condition), values.size());
  };
  if (filter.role) require("role = ${}", std::string(to_word(*filter.role)));
  if (filter.source) require("source = ${}", std::string(to_word(*filter.source)));
  if (filter.state) require("disabled = ${}", std::int64_t{filter.state == UserState::disabled});
  if (filter.state == UserState::expired) require("expires_at <= ${}", stored(transaction.now));
  if (filter.state == UserState::active) {
    require("(expires_at IS NULL OR expires_at > ${})", stored(transaction.now));
  }
  if (filter.search) {
    require(
        "LOWER(name || ' ' || COALESCE(full_name, '') || ' ' || COALESCE(email, '')) "
        "LIKE LOWER(${}) ESCAPE '!'",
        pattern_containing(*filter.search));
  }
  return select_users(transaction, where + " ORDER BY id LIMIT $2", values);
}

Result<User> create_user(const Transaction& transaction, const std::string& name,
                         const UserChange& details) {
  TRY(check_user_name(name));
  if (TRY(user_named(transaction, name))) {
    return fail(Fault::conflict, "there is already a user {}", in_quotes(name));
  }
  User user = TRY(changed({.name = name, .created_at = transaction.now}, details, transaction.now));
  user.id = TRY(next_id(transaction, "users"));
  TRY(save(transaction, user));
  return user;
}

Result<User> update_user(const Transaction& transaction, const std::string& name,
                         const UserChange& change) {
  const User before = TRY(find_user(transaction, name));
  User after = TRY(changed(before, change, transaction.now));
  if (!is_lasting_admin(after)) TRY(check_not_last_admin(transaction, before));
  TRY(save(transaction, after));

  store::Connection& db = transaction.db;
  const bool moved = after.source != before.source;
  // Tokens stay while an account is closed, only so that their holders can be told why.
  const bool reopened = before.state != UserState::active && after.state == UserState::active;
  if (reopened) TRY(db.execute("DELETE FROM tokens WHERE user_name = $1", {name}));
  if (reopened || moved) TRY(db.execute("DELETE FROM invitations WHERE user_name = $1", {name}));
  if (moved) {
    TRY(db.execute("UPDATE users SET password_hash = NULL, subject = NULL WHERE name = $1",
                   {name}));
    TRY(db.execute("DELETE FROM tokens WHERE user_name = $1 AND kind = 'session'", {name}));
  }
  return after;
}

Result<> remove_user(const Transaction& transaction, const std::string& name) {
  TRY(check_not_last_admin(transaction, TRY(find_user(transaction, name))));
  const store::Rows work = TRY(
      transaction.db.query("SELECT COUNT(*), MAX(id) FROM workloads WHERE user_name = $1", {name}));
  if (const std::int64_t count = work.at(0).integer(0); count > 0) {
    return fail(Fault::conflict,
                "{} has workloads on record ({}, the latest is {}); disable the account instead",
                name, count, work[0].integer(1));
  }
  return transaction.db.execute("DELETE FROM users WHERE name = $1", {name});
}

Result<std::string> unix_account_of(const Transaction& transaction, const std::string& user) {
  const std::optional<User> found = TRY(user_named(transaction, user));
  return found ? found->unix_account.value_or("") : "";
}

Result<std::string> user_linked_to(const Transaction& transaction, const std::string& account) {
  const store::Rows rows = TRY(transaction.db.query(
      "SELECT name FROM users WHERE unix_account = $1 ORDER BY id LIMIT 1", {account}));
  return rows.empty() ? "" : rows[0].text(0);
}

}  // namespace tenure::platform
