#include "platform/identity/tokens.hpp"

#include <sodium.h>

#include <array>

#include "platform/clock.hpp"

namespace tenure::platform {
namespace {

using Digest = std::array<unsigned char, crypto_hash_sha256_BYTES>;

std::string hex(const Digest& bytes) {
  std::array<char, (2 * sizeof(Digest)) + 1> text{};
  return sodium_bin2hex(text.data(), text.size(), bytes.data(), bytes.size());
}

// A token is 256 random bits, so a fast hash with no salt gives nothing away.
std::string hash_of(std::string_view token) {
  Digest digest{};
  crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(token.data()),
                     token.size());
  return hex(digest);
}

}  // namespace

Result<std::string> issue_token(const Transaction& transaction, const std::string& user) {
  if (sodium_init() < 0) return fail(Fault::internal, "there is no source of random numbers");
  Digest secret{};
  randombytes_buf(secret.data(), secret.size());
  std::string token = "tenure_" + hex(secret);
  TRY(transaction.db.execute("INSERT INTO tokens (hash, user_name, created_at) VALUES ($1, $2, $3)",
                             {hash_of(token), user, stored(transaction.now)}));
  return token;
}

Result<Caller> authenticate(const Transaction& transaction, std::string_view token) {
  if (token.empty()) {
    return fail(Fault::unauthenticated, "this needs a token, as `Authorization: Bearer TOKEN`");
  }
  const store::Rows rows = TRY(transaction.db.query(
      "SELECT name, role FROM tokens JOIN users ON name = user_name WHERE hash = $1",
      {hash_of(token)}));
  if (rows.empty()) return fail(Fault::unauthenticated, "this server does not know that token");
  return Caller{.name = rows[0].text(0), .role = rows[0].text(1)};
}

}  // namespace tenure::platform
