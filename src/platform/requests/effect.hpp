#pragma once

// What a request means for the site.

#include "platform/context.hpp"
#include "platform/requests/request.hpp"

namespace tenure::platform {

// Refuses a request that lacks what its kind needs, or has what it would pass over.
Result<> check_form(const Ask& ask);

// Fills in the pool, where the kind takes one and it was left out.
Result<> choose_pool(const Transaction& transaction, Ask& ask);

// What approval would change now. Whether the site could then work is for `carry_out` to say.
Result<Effect> effect_of(const Transaction& transaction, const ResourceRequest& request);

// Makes the request's `effect`, under the checks of any other change to the site. As it changes
// the scheduler, it must be a write's last step.
Result<> carry_out(const Write& write, const ResourceRequest& request);

}  // namespace tenure::platform
