#pragma once

#include <filesystem>
#include <memory>

#include "cli/command.hpp"
#include "http/mail.hpp"
#include "http/server.hpp"

namespace tenure::platform {
class SignIn;
}

namespace tenure::cli {

// How people get in to a server.
struct Entrance {
  std::optional<http::MailServer> mail;
  std::optional<http::Certificate> certificate;
  std::shared_ptr<platform::SignIn> sign_in;
  std::filesystem::path console;  // empty for the one that is built in

  [[nodiscard]] std::string url(const http::Address& address) const;
};

// From `--tls-cert`, `--tls-key`, `--sign-in` and `--console`. Their files may be root's alone, so
// call it before the server gives up root.
Result<Entrance> read_entrance(const Arguments& arguments);

// Warns of a server that other machines can reach without TLS.
void warn_if_in_clear(const Entrance& entrance, const http::Address& address);

}  // namespace tenure::cli
