#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "backends/backend.hpp"
#include "backends/launch.hpp"

namespace tenure::backends {

struct Account {
  std::string name;
  uid_t uid = 0;
  gid_t gid = 0;
  std::vector<gid_t> groups;
  bool linked = false;  // a person's own account, whose files the work may see
  std::string home;     // this and the rest, if linked
  std::string shell;
  std::string group_name;
};

// Who work runs as. It is never root, never in root's group, and never the server's own user id,
// except that a server started by an ordinary user can only run work as that user.
Result<Account> account_for(const Identity& identity, uid_t first_uid);

// The same, for work that something else will start, so that the server's own rights do not count.
Result<Account> account_named(const Identity& identity, uid_t first_uid);

// Gives up root for good. Does nothing if the process is not root.
Result<> become(const Account& account);

// The account that started this process, or that ran `sudo`. Empty for root.
std::string starting_account();

}  // namespace tenure::backends
