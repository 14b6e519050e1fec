#include "backends/local/accounts.hpp"

#include <grp.h>
#include <linux/keyctl.h>
#include <pwd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <mutex>

#include "backends/local/system.hpp"

namespace tenure::backends {
namespace {

constexpr uid_t most_groups = 1'000'000;

Account account_in(const passwd& entry) {
  Account account{entry.pw_name, entry.pw_uid, entry.pw_gid,  {},
                  true,          entry.pw_dir, entry.pw_shell};
  if (const group* known = getgrgid(account.gid)) account.group_name = known->gr_name;
  return account;
}

Account own_account(const Identity& identity) {
  const passwd* entry = getpwuid(geteuid());
  if (!entry) return {.name = "tenure", .uid = geteuid(), .gid = getegid()};
  Account account = account_in(*entry);
  account.gid = getegid();
  account.linked = identity.account == account.name;
  if (!account.linked) account.shell = account.group_name = "";
  return account;
}

Result<Account> group_account(std::int64_t number, uid_t first_uid) {
  if (number < 1 || number > most_groups) {
    return fail(Fault::invalid, "Group number {} is not from 1 to {}.", number, most_groups);
  }
  const uid_t uid = first_uid + number;
  return Account{.name = fmt::format("tenure-{}", number), .uid = uid, .gid = uid};
}

Result<Account> linked_account(const std::string& name, uid_t first_uid) {
  const passwd* entry = getpwnam(name.c_str());
  if (!entry) return fail(Fault::not_found, "This machine has no Unix account '{}'.", name);
  Account account = account_in(*entry);
  if (account.uid == 0 || account.gid == 0) {
    return fail(Fault::refused,
                "The Unix account '{}' has root's user or group id, and nothing runs as root. "
                "Link the user to another account.",
                name);
  }
  if (account.uid >= first_uid && account.uid <= first_uid + most_groups) {
    return fail(Fault::refused, "The Unix account '{}' has user id {}, which Tenure keeps.", name,
                account.uid);
  }
  int count = NGROUPS_MAX;
  account.groups.resize(count);
  TRY(check(getgrouplist(name.c_str(), account.gid, account.groups.data(), &count),
            "list the groups of", name));
  account.groups.resize(count);
  std::erase(account.groups, 0);
  return account;
}

}  // namespace

Result<Account> account_for(const Identity& identity, uid_t first_uid) {
  return geteuid() == 0 ? account_named(identity, first_uid) : own_account(identity);
}

Result<Account> account_named(const Identity& identity, uid_t first_uid) {
  // The C library keeps each entry in one place for all threads.
  static std::mutex looking_up;
  const std::scoped_lock lock(looking_up);
  if (identity.account.empty()) return group_account(identity.group_number, first_uid);
  return linked_account(identity.account, first_uid);
}

Result<> become(const Account& account) {
  if (geteuid() != 0) return {};
  if (account.uid == 0) return fail(Fault::refused, "Nothing runs as root.");
  // Root's session keyring would stay open to the new user. A kernel may have no keyrings.
  syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, nullptr);
  const std::string uid = std::to_string(account.uid);
  TRY(check(setgroups(account.groups.size(), account.groups.data()), "take the groups of", uid));
  TRY(check(setresgid(account.gid, account.gid, account.gid), "take the group of user", uid));
  return check(setresuid(account.uid, account.uid, account.uid), "become user", uid);
}

std::string starting_account() {
  const char* sudo_user = geteuid() == 0 ? std::getenv("SUDO_USER") : nullptr;
  const passwd* entry = sudo_user ? getpwnam(sudo_user) : getpwuid(geteuid());
  return entry && entry->pw_uid != 0 ? entry->pw_name : "";
}

}  // namespace tenure::backends
