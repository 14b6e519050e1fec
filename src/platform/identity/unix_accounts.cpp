#include "platform/identity/unix_accounts.hpp"

#include <pwd.h>

#include <array>

#include "base/text.hpp"

namespace tenure::platform {

Result<std::uint32_t> check_unix_account(const std::string& name) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 1 << 14> strings{};
  ::getpwnam_r(name.c_str(), &entry, strings.data(), strings.size(), &found);
  if (found == nullptr || name != entry.pw_name) {
    return fail(Fault::refused, "the server's machine has no Unix account {}", in_quotes(name));
  }
  if (entry.pw_uid == 0 || entry.pw_gid == 0) {
    return fail(Fault::refused,
                "the Unix account {} has root's user or group id, and nothing runs as root",
                in_quotes(name));
  }
  return entry.pw_uid;
}

}  // namespace tenure::platform
