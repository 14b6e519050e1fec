#include "http/mail.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "http/transfer.hpp"
#include "http/url.hpp"

namespace tenure::http {
namespace {

constexpr long patience_seconds = 30;
constexpr std::size_t longest_address = 254;
constexpr std::size_t encoded_line = 76;

// In Base64 no text can end a header, or the letter.
std::string message_of(const MailServer& server, const Letter& letter) {
  const bool is_plain =
      std::ranges::all_of(letter.subject, [](char byte) { return byte >= ' ' && byte <= '~'; });
  std::string message = fmt::format(
      "Date: {:%a, %d %b %Y %H:%M:%S} +0000\r\nFrom: Tenure <{}>\r\nTo: <{}>\r\nSubject: {}\r\n"
      "Message-ID: <{}.{}>\r\nAuto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n"
      "Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: base64\r\n\r\n",
      fmt::gmtime(letter.date.time_since_epoch().count()), server.from, letter.to,
      is_plain ? letter.subject : fmt::format("=?utf-8?B?{}?=", to_base64(letter.subject)),
      letter.id, server.from);
  const std::string body = to_base64(letter.text + "\r\n");
  for (std::size_t at = 0; at < body.size(); at += encoded_line)
    message += body.substr(at, encoded_line) + "\r\n";
  return message;
}

std::size_t supply(char* into, std::size_t one, std::size_t most, void* rest) {
  auto& unsent = *static_cast<std::string_view*>(rest);
  const std::size_t count = unsent.copy(into, one * most);
  unsent.remove_prefix(count);
  return count;
}

int check_stop(void* stop, curl_off_t /*a*/, curl_off_t /*b*/, curl_off_t /*c*/, curl_off_t /*d*/) {
  return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

}  // namespace

bool is_mail_address(std::string_view text) {
  const auto is_allowed = [](char byte) {
    return byte > ' ' && byte <= '~' && !std::string_view("<>()[],;:\\\"").contains(byte);
  };
  return text.size() <= longest_address && std::ranges::count(text, '@') == 1 &&
         !text.starts_with('@') && !text.ends_with('@') && std::ranges::all_of(text, is_allowed);
}

Result<> send_mail(const MailServer& server, const Letter& letter, const std::stop_token& stop) {
  if (!is_mail_address(letter.to))
    return fail(Fault::refused, "{} is no address to send mail to", in_quotes(letter.to));
  const std::string message = message_of(server, letter);
  std::string_view unsent = message;
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> recipients(
      curl_slist_append(nullptr, letter.to.c_str()), curl_slist_free_all);
  std::array<char, CURL_ERROR_SIZE> cause{};
  const Curl curl = new_curl();
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  const bool is_near = is_loopback("http" + server.url.substr(server.url.find(':')));
  set(CURLOPT_URL, server.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "smtp,smtps");
  set(CURLOPT_USE_SSL, long{server.starttls.value_or(!is_near) ? CURLUSESSL_ALL : CURLUSESSL_NONE});
  std::string authorities = server.authorities;
  curl_blob blob{authorities.data(), authorities.size(), CURL_BLOB_NOCOPY};
  if (server.ca_file) set(CURLOPT_CAINFO_BLOB, &blob);
  if (server.user) set(CURLOPT_USERNAME, server.user->c_str());
  if (server.password) set(CURLOPT_PASSWORD, server.password->c_str());
  set(CURLOPT_MAIL_FROM, server.from.c_str());
  set(CURLOPT_MAIL_RCPT, recipients.get());
  set(CURLOPT_UPLOAD, 1L);
  set(CURLOPT_READFUNCTION, supply);
  set(CURLOPT_READDATA, &unsent);
  set(CURLOPT_XFERINFOFUNCTION, check_stop);
  set(CURLOPT_XFERINFODATA, &stop);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT, patience_seconds);
  set(CURLOPT_ERRORBUFFER, cause.data());
  const CURLcode code = curl_easy_perform(curl.get());
  if (code == CURLE_OK) return {};
  const std::string_view said = cause[0] != '\0' ? cause.data() : curl_easy_strerror(code);
  // 550 to 553 are about this recipient. Other refusals, such as of a login, are the site's to
  // mend.
  return fail(said.starts_with("RCPT failed: 55") && !said.ends_with("554") ? Fault::refused
                                                                            : Fault::unavailable,
              "{}", said);
}

}  // namespace tenure::http
