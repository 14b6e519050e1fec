#pragma once

#include <thread>
#include <vector>

#include "http/mail.hpp"

namespace tenure::platform {

class Platform;

// Reads the file of `tenure serve --mail`.
Result<http::MailServer> parse_mail_settings(std::string_view text);

// Sends what is in the store to be sent, for as long as it lives, and tries again what was not
// taken. A crash between sending and noting that sends one twice. With no mail server, e-mail is
// dropped.
class Courier {
 public:
  Courier(Platform& platform, std::optional<http::MailServer> mail);

 private:
  std::optional<http::MailServer> mail_;
  std::vector<std::jthread> threads_;
};

}  // namespace tenure::platform
