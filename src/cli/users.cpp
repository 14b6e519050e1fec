#include "platform/identity/users.hpp"

#include "base/table.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "platform/identity/passwords.hpp"

namespace tenure::cli {
namespace {

using platform::User;
using platform::UserChange;

std::string users_text(const std::vector<User>& users) {
  Table table({{"USER"},
               {"FULL NAME"},
               {"EMAIL"},
               {"ROLE"},
               {"SOURCE"},
               {"UNIX ACCOUNT"},
               {"STATE"},
               {"EXPIRES"}});
  for (const User& user : users) {
    table.add({user.name, user.full_name.value_or("-"), user.email.value_or("-"),
               std::string(to_word(user.role)), std::string(to_word(user.source)),
               user.unix_account.value_or("-"), std::string(to_word(user.state)),
               local_time(user.expires_at)});
  }
  return table.text();
}

std::string user_text(const User& user) { return users_text({user}); }

std::string user_path(const Arguments& arguments) {
  return path_of("users", arguments.text("USER"));
}

Result<UserChange> details_of(const Arguments& arguments) {
  UserChange change{.full_name = arguments.find("--full-name"),
                    .email = arguments.find("--email"),
                    .unix_account = arguments.find("--unix-account"),
                    .expires_at = arguments.find("--expires")};
  TRY(read_option(arguments, "--role", change.role));
  TRY(read_option(arguments, "--source", change.source));
  return change;
}

Result<int> list(const Arguments& arguments) {
  const std::string query = query_of(arguments, {"--role", "--source", "--state", "--search"});
  return present(arguments, TRY(get_all_pages("/users" + query)), users_text);
}

Result<int> show_one(const Arguments& arguments) {
  return show(arguments, {"GET", user_path(arguments)}, user_text);
}

Result<int> create(const Arguments& arguments) {
  const platform::NewUser user{TRY(details_of(arguments)), arguments.text("USER")};
  return show(arguments, {"POST", "/users", to_json_text(user)}, user_text);
}

Result<int> update(const Arguments& arguments, const UserChange& change) {
  return show(arguments, {"PATCH", user_path(arguments), to_json_text(change)}, user_text);
}

Result<int> set(const Arguments& arguments) {
  return update(arguments, TRY(details_of(arguments)));
}
Result<int> disable(const Arguments& arguments) { return update(arguments, {.disabled = true}); }
Result<int> enable(const Arguments& arguments) { return update(arguments, {.disabled = false}); }

Result<int> remove(const Arguments& arguments) {
  return show(
      arguments, {"DELETE", user_path(arguments)},
      +[](const User& user) { return line("Deleted the user " + user.name + "."); });
}

Result<int> invite(const Arguments& arguments) {
  return show(
      arguments, {"POST", user_path(arguments) + "/invitation"},
      +[](const platform::Invitation& invitation) {
        return line(fmt::format("Until {}, {} can run `tenure login URL --invitation` with:",
                                local_time(invitation.expires_at), invitation.user)) +
               line(invitation.code);
      });
}

}  // namespace

Subject user_commands() {
  const Parameter user{"USER", "The user's name"};
  const Parameter role{"--role ROLE", "user, manager or admin"};
  const Parameter source{"--source SOURCE", "How they sign in: local, ldap or oidc"};
  const std::vector<Parameter> details{
      user,
      {"--full-name TEXT", "Their full name"},
      {"--email ADDRESS", "Their address"},
      role,
      source,
      {"--unix-account NAME", "The account that their work runs as; never root"},
      {"--expires WHEN", "A day (2027-06-30), a time in RFC 3339, or never"},
      json_flag};
  return {"People",
          {{.name = "user", .summary = "Manage users"},
           {"user list",
            "List users",
            {role,
             source,
             {"--state STATE", "active, disabled or expired"},
             {"--search TEXT", "A part of the name, full name or address"},
             json_flag},
            {"tenure user list --role admin"},
            list},
           {"user show", "Show a user", {user, json_flag}, {"tenure user show ada"}, show_one},
           {"user create",
            "Add a user",
            details,
            {"tenure user create ada --expires 2027-06-30"},
            create},
           {"user set",
            "Change a user; empty text clears",
            details,
            {"tenure user set ada --unix-account ada"},
            set},
           {"user disable",
            "Stop a user's tokens and cancel their work",
            {user, json_flag},
            {"tenure user disable ada"},
            disable},
           {"user enable",
            "Let them sign in again",
            {user, json_flag},
            {"tenure user enable ada"},
            enable},
           {"user delete",
            "Delete a user who has had no workloads",
            {user, json_flag},
            {"tenure user delete ada"},
            remove},
           {"user invite",
            "Print a code with which a local user chooses their password",
            {user, json_flag},
            {"tenure user invite ada"},
            invite},
           enrol_command()}};
}

}  // namespace tenure::cli
