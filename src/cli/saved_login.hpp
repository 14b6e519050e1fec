#pragma once

#include <filesystem>

#include "base/json.hpp"

namespace tenure::cli {

// A server, and how to call it.
struct Login {
  std::string url;
  std::string token;
  std::string ca_file;  // empty for the system's certificates
};
BOOST_DESCRIBE_STRUCT(Login, (), (url, token, ca_file))

// `tenure/login.json`, in `XDG_CONFIG_HOME` or `~/.config`. Empty if there is neither.
std::filesystem::path login_file();

Result<std::optional<Login>> saved_login();
// Only the file's owner can read it.
Result<> save_login(const Login& login);

// `TENURE_URL` (or `url`, if given), `TENURE_TOKEN` and `TENURE_CA_FILE`. What they leave out comes
// from the saved login, but only if that is for the same server.
Result<Login> current_login(const std::optional<std::string>& url = {});

}  // namespace tenure::cli
