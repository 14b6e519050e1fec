#pragma once

#include "platform/platform.hpp"

namespace tenure::platform {

// Deletes what is older than the site's `retention`, a little at a time. Usage stays.
Result<> forget_the_old(Platform& platform, const std::stop_token& stop);

}  // namespace tenure::platform
