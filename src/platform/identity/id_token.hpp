#pragma once

#include "base/json_value.hpp"

namespace tenure::platform {

// What an ID token must say, and the provider's public keys as JWKs.
struct Expected {
  std::string_view issuer;
  std::string_view audience;
  const std::vector<json::value>& keys;
  Time now;
};

// The provider's clock may be this far ahead of ours.
inline constexpr Duration clock_skew{60};

// Whether one of `keys` signed the token, with RSA or an elliptic curve.
bool is_signed_by(const std::string& id_token, const std::vector<json::value>& keys);

// The token's claims, once it has passed the checks of OpenID Connect Core, 3.1.3.7. Any fault in
// it is `Fault::unauthenticated`.
Result<json::value> verify_id_token(const std::string& id_token, const Expected& expected);

// A claim or a key of a JSON object, if it is text.
std::optional<std::string> text_in(const json::value& object, std::string_view key);
// The same for one that is text or a list of texts.
std::vector<std::string> texts_in(const json::value& object, std::string_view key);

}  // namespace tenure::platform
