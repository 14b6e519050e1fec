#include "api/subjects.hpp"
#include "platform/identity/accounts.hpp"
#include "platform/identity/passwords.hpp"
#include "platform/identity/sign_in.hpp"
#include "platform/identity/steps.hpp"
#include "platform/identity/unix_accounts.hpp"
#include "platform/rosters/enrolment.hpp"

namespace tenure::api {
namespace {

using platform::Enrolled;
using platform::RosterOptions;
using platform::User;
using platform::UserChange;
using platform::write_step;

constexpr Permission read_users{"users.read"};
constexpr Permission manage_users{"users.manage"};

struct UserPath {
  std::string user;
};
BOOST_DESCRIBE_STRUCT(UserPath, (), (user))

Result<> check_link(const UserChange& change) {
  const std::string account = change.unix_account.value_or("");
  if (!account.empty()) TRY(platform::check_unix_account(account));
  return {};
}

Result<std::vector<User>> list(const Read& read, const platform::UserFilter& filter) {
  return platform::list_users(read, filter);
}

Result<User> get(const Read& read, const UserPath& path) { return find_user(read, path.user); }

Result<User> create(const Steps& steps, const Body<platform::NewUser>& user) {
  TRY(check_link(user));
  return write_step<User>(
      steps, [&](const Write& write) { return add_user(write, actor_of(write), user.name, user); });
}

Result<User> update(const Steps& steps, const UserPath& path, const Body<UserChange>& change) {
  TRY(check_link(change));
  return write_step<User>(steps, [&](const Write& write) {
    return change_user(write, actor_of(write), path.user, change);
  });
}

Result<Later<User>> remove(const Write& write, const UserPath& path) {
  return at_once(TRY(delete_user(write, path.user)));
}

Result<User> set_password(const Steps& steps, const UserPath& path,
                          const Body<platform::NewPassword>& body) {
  return steps.platform.sign_in().set_password(steps, path.user, body.password);
}

Result<Later<platform::Invitation>> invite(const Write& write, const UserPath& path) {
  const platform::Invitation invitation = TRY(platform::invite(write, path.user));
  TRY(audit(write, {.kind = "invitation", .name = path.user}));
  return at_once(invitation);
}

Result<std::vector<Enrolled>> preview(const Steps& steps, const RosterOptions& options,
                                      const Upload& file) {
  const auto roster = TRY(read_roster(file.bytes, options));
  return platform::read_step<std::vector<Enrolled>>(
      steps, [&](const Read& read) { return platform::preview(read, roster); });
}

Result<std::vector<Enrolled>> enrol(const Steps& steps, const RosterOptions& options,
                                    const Upload& file) {
  const auto roster = TRY(read_roster(file.bytes, options));
  return write_step<std::vector<Enrolled>>(
      steps, [&](const Write& write) { return platform::enrol(write, roster); });
}

}  // namespace

Routes user_routes() {
  return {
      route({"GET", "/api/v1/users", "listUsers", read_users, "Users, oldest first"}, list),
      route({"POST", "/api/v1/users", "createUser", manage_users, "Add a user", 201}, create),
      route({"GET", "/api/v1/users/{user}", "getUser", read_users, "One user"}, get),
      route({"PATCH", "/api/v1/users/{user}", "updateUser", manage_users,
             "Change a user; what is left out is kept, and empty text clears"},
            update),
      route({"DELETE", "/api/v1/users/{user}", "deleteUser", manage_users,
             "Delete a user who has had no workloads"},
            remove),
      route({"PUT", "/api/v1/users/{user}/password", "setPassword", manage_users,
             "Set a local user's password, and end their sessions"},
            set_password),
      route({"POST", "/api/v1/users/{user}/invitation", "inviteUser", manage_users,
             "Make a code with which a local user chooses their password", 201},
            invite),
      route({"POST", "/api/v1/rosters/preview", "previewRoster", manage_users,
             "What enrolling a roster would do", 200, "text/csv"},
            preview),
      route({"POST", "/api/v1/rosters", "enrolRoster", manage_users,
             "Enrol the people of a roster, all or none", 200, "text/csv"},
            enrol),
  };
}

}  // namespace tenure::api
