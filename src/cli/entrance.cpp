#include "cli/entrance.hpp"

#include "base/file.hpp"
#include "demo/demo.hpp"
#include "platform/identity/sign_in.hpp"
#include "platform/log.hpp"
#include "platform/notifications/courier.hpp"

namespace tenure::cli {

std::string Entrance::url(const http::Address& address) const {
  return fmt::format("{}://{}", certificate ? "https" : "http", to_text(address));
}

Result<Entrance> read_entrance(const Arguments& arguments) {
  const auto contents = [&](std::string_view option) {
    return read_file(arguments.text(option), Bytes{1 << 20});
  };
  Entrance entrance;
  if (arguments.has("--tls-cert") != arguments.has("--tls-key")) {
    return fail(Fault::invalid, "give both --tls-cert and --tls-key, or neither");
  }
  if (arguments.has("--tls-cert")) {
    std::string chain = TRY(contents("--tls-cert"));
    std::string key = TRY(contents("--tls-key"));
    entrance.certificate = {std::move(chain), std::move(key)};
  }
  if (const auto folder = arguments.find("--console")) {
    entrance.console = std::filesystem::absolute(*folder);
    TRY(read_file(entrance.console / "index.html", Bytes{1 << 20}));
  }
  if (const auto file = arguments.find("--mail")) {
    entrance.mail = TRY(in_file(*file, platform::parse_mail_settings(TRY(contents("--mail")))));
  }
  platform::SignInSettings settings;
  if (const auto file = arguments.find("--sign-in")) {
    const std::string text = TRY(contents("--sign-in"));
    settings = TRY(in_file(*file, platform::parse_sign_in_settings(text)));
  }
  entrance.sign_in = std::make_shared<platform::SignIn>(
      std::move(settings), arguments.has("--demo") ? std::optional(demo::entry()) : std::nullopt);
  return entrance;
}

void warn_if_in_clear(const Entrance& entrance, const http::Address& address) {
  if (http::check_private(entrance.url(address))) return;
  platform::log("Passwords and tokens will cross the network in clear; see --tls-cert.");
}

}  // namespace tenure::cli
