#pragma once

#include "site/checks.hpp"
#include "site/site_file.hpp"

namespace tenure::site {

// The percentage of a budget that exchanges may take.
Result<int> share_of(const Exchange& exchange);

Result<> check_exchange(const Exchange& exchange, const At& at);

}  // namespace tenure::site
