#pragma once

#include "platform/identity/credentials.hpp"

namespace tenure::cli {

// RFC 8628: has the user approve in any browser, on any machine, and waits until they have.
Result<platform::OidcProof> approve_in_browser(const platform::OidcClient& client,
                                               const std::string& ca_file);

}  // namespace tenure::cli
