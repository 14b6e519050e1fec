#include "platform/identity/secrets.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace tenure::platform {
namespace {

constexpr std::ptrdiff_t shortest_password = 8;
constexpr std::size_t longest_password = 1024;

Result<> prepare_sodium() {
  if (sodium_init() < 0) return fail(Fault::internal, "there is no source of random numbers");
  return {};
}

std::string hex(std::span<const unsigned char> bytes) {
  std::vector<char> text((2 * bytes.size()) + 1);
  return sodium_bin2hex(text.data(), text.size(), bytes.data(), bytes.size());
}

}  // namespace

Result<std::string> random_secret(std::size_t bytes) {
  TRY(prepare_sodium());
  std::vector<unsigned char> secret(bytes);
  randombytes_buf(secret.data(), secret.size());
  return hex(secret);
}

std::string digest_of(std::string_view text) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(text.data()),
                     text.size());
  return hex(digest);
}

Result<> check_password(std::string_view password) {
  const auto begins_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80; };
  const std::ptrdiff_t characters = std::ranges::count_if(password, begins_character);
  if (characters < shortest_password) {
    return fail(Fault::invalid, "the password has {} characters, and needs at least {}", characters,
                shortest_password);
  }
  if (password.size() > longest_password) {
    return fail(Fault::invalid, "the password has {} bytes, over the limit of {}", password.size(),
                longest_password);
  }
  return {};
}

Result<std::string> hash_password(std::string_view password) {
  TRY(prepare_sodium());
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(),
                            crypto_pwhash_OPSLIMIT_INTERACTIVE, crypto_pwhash_MEMLIMIT_INTERACTIVE,
                            crypto_pwhash_ALG_ARGON2ID13) != 0) {
    return fail(Fault::unavailable, "the server has too little memory to check a password");
  }
  return hash.data();
}

Result<bool> password_matches(const std::string& hash, std::string_view password) {
  if (hash.empty()) {
    TRY(hash_password(password));
    return false;
  }
  TRY(prepare_sodium());
  return crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

}  // namespace tenure::platform
