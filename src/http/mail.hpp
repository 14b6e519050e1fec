#pragma once

#include <optional>
#include <stop_token>

#include "base/result.hpp"
#include "base/time.hpp"

namespace tenure::http {

struct MailServer {
  std::string url;  // smtp://HOST:PORT, or smtps://
  std::string from;
  std::optional<std::string> user;
  std::optional<std::string> password;
  std::optional<std::string> ca_file;
  std::optional<bool> starttls;  // required, unless it is on loopback
  std::string authorities;       // what `ca_file` holds, since the server cannot read it later
};

struct Letter {
  std::string id;  // the same for each try, so that a repeat is known for one
  Time date;
  std::string to;
  std::string subject;
  std::string text;
};

// One that can stand in a header, and in a command of SMTP's, as it is.
bool is_mail_address(std::string_view text);

// `Fault::refused` if the server will never take this letter.
Result<> send_mail(const MailServer& server, const Letter& letter, const std::stop_token& stop);

}  // namespace tenure::http
