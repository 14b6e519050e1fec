#pragma once

#include "platform/context.hpp"
#include "site/site_file.hpp"

namespace tenure::platform {

struct Surroundings;

Result<site::Images> image_settings(const Transaction& transaction);

// The image that work runs in: its own, or else the site's default. None on one machine.
Result<std::optional<std::string>> image_for(const Transaction& transaction,
                                             const Surroundings& asked);

// The value of the secret `name`, which must be a Docker configuration that has a login.
Result<std::string> registry_login(const Transaction& transaction, const std::string& user,
                                   const std::string& project, const std::string& group,
                                   const std::string& name);

}  // namespace tenure::platform
