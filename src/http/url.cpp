#include "http/url.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <ranges>

#include "base/text.hpp"

namespace tenure::http {
namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::string unescape(const std::string& text) {
  int size = 0;
  const CurlText plain(curl_easy_unescape(nullptr, text.c_str(), 0, &size), curl_free);
  return {plain.get(), static_cast<std::size_t>(size)};
}

std::vector<std::string> parts_of(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::pair<std::string_view, std::string_view> cut(std::string_view text, std::size_t at) {
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

// Empty if the URL has no such part, or is none.
std::string part_of(const std::string& url, CURLUPart part) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
  char* found = nullptr;
  curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME);
  if (curl_url_get(parts.get(), part, &found, CURLU_DEFAULT_PORT) != CURLUE_OK) return "";
  return CurlText(found, curl_free).get();
}

}  // namespace

Result<Address> parse_address(std::string_view text) {
  auto [host, digits] = cut(text, text.rfind(':'));
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  Address address{.host = std::string(host)};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), address.port);
  if (host.empty() || error != std::errc{} || end != digits.end()) {
    return fail(Fault::invalid,
                "\"{}\" is not HOST:PORT with a port up to 65535, such as 127.0.0.1:8080", text);
  }
  return address;
}

std::string to_text(const Address& address) {
  return address.host.contains(':') ? fmt::format("[{}]:{}", address.host, address.port)
                                    : fmt::format("{}:{}", address.host, address.port);
}

Result<Url> parse_url(const std::string& text) {
  const std::string scheme = part_of(text, CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") {
    return fail(Fault::invalid, "{} is not a URL of HTTP or HTTPS", in_quotes(text));
  }
  const std::string query = part_of(text, CURLUPART_QUERY);
  return Url{.secure = scheme == "https",
             .address = TRY(parse_address(part_of(text, CURLUPART_HOST) + ":" +
                                          part_of(text, CURLUPART_PORT))),
             .target = part_of(text, CURLUPART_PATH) + (query.empty() ? "" : "?" + query)};
}

Target parse_target(std::string_view text) {
  const auto [path, query] = cut(text, text.find('?'));
  Target target;
  for (const std::string& part : parts_of(path, '/')) target.path.push_back(unescape(part));
  for (std::string& part : parts_of(query, '&')) {
    std::ranges::replace(part, '+', ' ');
    const auto [name, value] = cut(part, part.find('='));
    target.query.emplace_back(unescape(std::string(name)), unescape(std::string(value)));
  }
  return target;
}

bool is_loopback_host(const std::string& host) {
  in_addr address{};
  if (::inet_pton(AF_INET, host.c_str(), &address) == 1) {
    return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return host == "localhost" || host == "::1" || host == "[::1]";
}

bool is_loopback(const std::string& url) { return is_loopback_host(part_of(url, CURLUPART_HOST)); }

Result<> check_private(const std::string& url) {
  if (url.starts_with("https://") || (url.starts_with("http://") && is_loopback(url))) return {};
  return fail(Fault::invalid, "{} must begin with https://; http:// will do only on loopback",
              in_quotes(url));
}

std::string escape(std::string_view text) {
  const std::string plain(text);
  const int size = static_cast<int>(plain.size());
  return CurlText(curl_easy_escape(nullptr, plain.c_str(), size), curl_free).get();
}

}  // namespace tenure::http
