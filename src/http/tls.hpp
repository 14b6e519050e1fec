#pragma once

#include <openssl/types.h>

#include "http/server.hpp"

namespace tenure::http {

// A server's settings for OpenSSL, which the caller comes to own.
Result<SSL_CTX*> tls_context(const Certificate& certificate);

}  // namespace tenure::http
