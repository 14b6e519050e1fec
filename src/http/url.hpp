#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"

namespace tenure::http {

struct Address {
  std::string host;
  std::uint16_t port = 0;
};

inline constexpr std::chrono::seconds patience_to_connect{10};

// Reads `HOST:PORT`, with an IPv6 host in brackets.
Result<Address> parse_address(std::string_view text);
std::string to_text(const Address& address);

struct Url {
  bool secure = false;
  Address address;
  std::string target;  // the path and query, as they are sent
};
// Reads one that begins with http:// or https://.
Result<Url> parse_url(const std::string& text);

// A request's target, with its escapes undone.
struct Target {
  std::vector<std::string> path;  // the parts between slashes
  std::vector<std::pair<std::string, std::string>> query;
};
Target parse_target(std::string_view text);

// Whether a URL, of any scheme, names this machine's loopback.
bool is_loopback(const std::string& url);
bool is_loopback_host(const std::string& host);

// Refuses a URL by which secrets would cross a network in clear.
Result<> check_private(const std::string& url);

// Makes any text safe as one part of a path, or one value in a query.
std::string escape(std::string_view text);

}  // namespace tenure::http
