#include "cli/saved_login.hpp"

#include <sys/stat.h>

#include <cstdlib>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/client.hpp"
#include "platform/secret_file.hpp"

namespace tenure::cli {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread
  return std::string(trimmed(value == nullptr ? "" : value));
}

}  // namespace

fs::path login_file() {
  fs::path folder = variable("XDG_CONFIG_HOME");
  if (!folder.is_absolute()) folder = fs::path(variable("HOME")) / ".config";
  return folder.is_absolute() ? folder / "tenure/login.json" : fs::path();
}

Result<std::optional<Login>> saved_login() {
  const std::string file = login_file();
  if (std::error_code ignored; !fs::exists(file, ignored)) return std::nullopt;
  Result<Login> login = read_reply<Login>(TRY(read_file(file, Bytes{1 << 16})));
  if (login) return *std::move(login);
  return fail(Fault::invalid, "{} is damaged; remove it, and run `tenure login`", file);
}

Result<> save_login(const Login& login) {
  const fs::path file = login_file();
  if (file.empty()) return fail(Fault::invalid, "HOME is not set, so the login has nowhere to go");
  std::error_code ignored;  // the write then fails, and says why
  fs::create_directories(file.parent_path().parent_path(), ignored);
  ::mkdir(file.parent_path().c_str(), S_IRWXU);
  return platform::write_secret_file(file, to_json_text(login, Layout::indented) + "\n");
}

Result<Login> current_login(const std::optional<std::string>& url) {
  Login login{url.value_or(variable("TENURE_URL")), variable("TENURE_TOKEN"),
              variable("TENURE_CA_FILE")};
  while (login.url.ends_with('/')) login.url.pop_back();
  const Result<std::optional<Login>> saved = saved_login();
  // A damaged file stops nobody who has named a server and can do without it.
  if (!saved && !url && (login.url.empty() || login.token.empty())) TRY(saved);
  if (const auto known = saved.value_or(std::nullopt);
      known && (login.url.empty() || login.url == known->url)) {
    login.url = known->url;
    if (login.token.empty()) login.token = known->token;
    if (login.ca_file.empty()) login.ca_file = known->ca_file;
  }
  if (login.url.empty()) login.url = fmt::format("http://{}", default_address);
  return login;
}

}  // namespace tenure::cli
