#include "http/tls.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

namespace tenure::http {
namespace {

template <class T, auto Free>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

Owned<BIO, BIO_free> reader_of(const std::string& text) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

// Without this, OpenSSL would ask at the terminal.
int no_passphrase(char* /*into*/, int /*size*/, int /*writing*/, void* /*context*/) { return -1; }

}  // namespace

Result<SSL_CTX*> tls_context(const Certificate& certificate) {
  Owned<SSL_CTX, SSL_CTX_free> context(SSL_CTX_new(TLS_server_method()));
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);

  const auto chain = reader_of(certificate.chain);
  const auto next = [&] {
    return Owned<X509, X509_free>(PEM_read_bio_X509(chain.get(), nullptr, no_passphrase, nullptr));
  };
  const auto own = next();
  if (!own) return fail(Fault::invalid, "the TLS certificate's file has no certificate in PEM");
  if (SSL_CTX_use_certificate(context.get(), own.get()) != 1) {
    return fail(Fault::invalid, "the TLS certificate cannot be used; is its key too short?");
  }
  while (const auto issuer = next()) SSL_CTX_add1_chain_cert(context.get(), issuer.get());

  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(reader_of(certificate.key).get(), nullptr, no_passphrase, nullptr));
  if (!key)
    return fail(Fault::invalid, "the TLS key's file has no key in PEM without a passphrase");
  if (SSL_CTX_use_PrivateKey(context.get(), key.get()) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return fail(Fault::invalid, "the TLS key does not belong to the certificate");
  }
  ERR_clear_error();  // the end of the chain left one
  return context.release();
}

}  // namespace tenure::http
