#pragma once

// A notification is stored in the transaction of its event, with what is to be sent of it.

#include "platform/news.hpp"
#include "platform/notifications/notification.hpp"

namespace tenure::platform {

// With a `topic` that has been told before, it does nothing. Users who have gone are passed over.
Result<> notify(const Transaction& transaction, News& news, std::vector<std::string> users,
                Notification notification, const std::string& topic = {});

// The project's admins, or those of the nearest project above it that has any, or else its group's,
// or else the site's. With no project, the site's.
Result<std::vector<std::string>> admins_of(const Transaction& transaction,
                                           const std::string& project = {});

Result<NotificationSettings> settings_of(const Transaction& transaction, const std::string& user);

}  // namespace tenure::platform
