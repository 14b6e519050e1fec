#pragma once

#include <string>

#include "base/result.hpp"

namespace tenure::store {

// Refuses what libpq could not read, or would read with part of the password as a host, port or
// database name, which its errors would then repeat. These errors never quote the URL.
Result<> check_postgres_url(const std::string& url);

}  // namespace tenure::store
