#pragma once

#include <span>

#include "platform/requests/request.hpp"

namespace tenure::platform {

// What an exchange does to a group that now holds `held`: its Min in the pool, and its storage.
// Amounts are rounded down.
//
// The site's share is of each amount as it was last set by anything but an exchange, so many small
// exchanges go no further than a large one. That is found from the group's `earlier` requests,
// newest first.
Result<Effect> exchange(const Ask& ask, const Holding& held, const site::Exchange& rates,
                        std::span<const ResourceRequest> earlier);

}  // namespace tenure::platform
