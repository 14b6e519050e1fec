#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace tenure::platform {

// `bytes` random bytes, in hexadecimal.
Result<std::string> random_secret(std::size_t bytes);

// SHA-256, in hexadecimal. It has no salt and is fast, so it hides only what cannot be guessed.
std::string digest_of(std::string_view text);

// A password has 8 characters or more, and 1,024 bytes or fewer.
Result<> check_password(std::string_view password);

// Argon2id. Each of these two takes 64 MiB and a tenth of a second or so.
Result<std::string> hash_password(std::string_view password);
// With an empty `hash` it is false, but takes as long, so that time does not tell who has one.
Result<bool> password_matches(const std::string& hash, std::string_view password);

}  // namespace tenure::platform
