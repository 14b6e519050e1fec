#include "platform/identity/id_token.hpp"

#include <cjose/cjose.h>

#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "platform/clock.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t longest_token = 64 << 10;

// A token names its own algorithm, so only these are believed: never `none`, nor a shared secret.
std::string_view key_type_for(std::string_view algorithm) {
  constexpr std::array rsa{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"};
  constexpr std::array curve{"ES256", "ES384", "ES512"};
  if (std::ranges::count(rsa, algorithm) > 0) return "RSA";
  return std::ranges::count(curve, algorithm) > 0 ? "EC" : "";
}

// The payload, if this key signed it.
std::optional<std::string> open_with(const std::string& token, const json::value& key) {
  cjose_err ignored{};
  const std::unique_ptr<cjose_jws_t, decltype(&cjose_jws_release)> jws(
      cjose_jws_import(token.data(), token.size(), &ignored), cjose_jws_release);
  if (!jws) return std::nullopt;
  const char* algorithm = cjose_header_get(cjose_jws_get_protected(jws.get()), "alg", &ignored);
  const std::string_view type = key_type_for(algorithm == nullptr ? "" : algorithm);
  if (type.empty() || text_in(key, "kty") != type || text_in(key, "use").value_or("sig") != "sig") {
    return std::nullopt;
  }
  const std::string key_text = write_json(key);
  const std::unique_ptr<cjose_jwk_t, decltype(&cjose_jwk_release)> jwk(
      cjose_jwk_import(key_text.data(), key_text.size(), &ignored), cjose_jwk_release);
  std::uint8_t* payload = nullptr;
  std::size_t size = 0;
  if (!jwk || !cjose_jws_verify(jws.get(), jwk.get(), &ignored) ||
      !cjose_jws_get_plaintext(jws.get(), &payload, &size, &ignored)) {
    return std::nullopt;
  }
  return std::string(reinterpret_cast<const char*>(payload), size);
}

std::optional<std::string> signed_payload(const std::string& token,
                                          const std::vector<json::value>& keys) {
  if (token.size() > longest_token) return std::nullopt;
  for (const json::value& key : keys) {
    if (auto payload = open_with(token, key)) return payload;
  }
  return std::nullopt;
}

const json::value* member_of(const json::value& object, std::string_view key) {
  return object.is_object() ? object.get_object().if_contains(key) : nullptr;
}

std::optional<Time> time_in(const json::value& claims, std::string_view key) {
  const json::value* seconds = member_of(claims, key);
  if (seconds == nullptr || !seconds->is_int64()) return std::nullopt;
  return time_from(seconds->get_int64());
}

std::unexpected<Error> refuse(std::string_view cause) {
  return fail(Fault::unauthenticated, "the ID token {}", cause);
}

}  // namespace

std::optional<std::string> text_in(const json::value& object, std::string_view key) {
  const json::value* text = member_of(object, key);
  if (text == nullptr || !text->is_string()) return std::nullopt;
  return std::string(text->get_string());
}

std::vector<std::string> texts_in(const json::value& object, std::string_view key) {
  if (auto one = text_in(object, key)) return {*std::move(one)};
  const json::value* list = member_of(object, key);
  if (list == nullptr) return {};
  return from_json<std::vector<std::string>>(*list).value_or(std::vector<std::string>{});
}

bool is_signed_by(const std::string& id_token, const std::vector<json::value>& keys) {
  return signed_payload(id_token, keys).has_value();
}

Result<json::value> verify_id_token(const std::string& id_token, const Expected& expected) {
  const std::optional<std::string> payload = signed_payload(id_token, expected.keys);
  if (!payload) return refuse("does not have the provider's signature");
  json::value claims = parse_json(*payload).value_or(json::value());
  if (const auto issuer = text_in(claims, "iss"); issuer != expected.issuer) {
    return refuse(fmt::format("is from the issuer {}", in_quotes(issuer.value_or(""))));
  }
  const std::vector<std::string> audiences = texts_in(claims, "aud");
  const std::string holder =
      text_in(claims, "azp").value_or(audiences.size() == 1 ? audiences[0] : "");
  if (std::ranges::count(audiences, expected.audience) == 0 || holder != expected.audience) {
    return refuse(fmt::format("is for another audience than {}", in_quotes(expected.audience)));
  }
  const std::optional<Time> expiry = time_in(claims, "exp");
  if (!expiry || text_in(claims, "sub").value_or("").empty()) return refuse("lacks exp or sub");
  if (*expiry <= expected.now) return refuse("expired at " + to_text(*expiry));
  if (time_in(claims, "nbf") > expected.now + clock_skew) return refuse("is not valid yet");
  return claims;
}

}  // namespace tenure::platform
