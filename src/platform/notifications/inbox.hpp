#pragma once

// The caller's own notifications.

#include "platform/context.hpp"
#include "platform/notifications/notification.hpp"
#include "platform/records.hpp"

namespace tenure::platform {

// Newest first, so `after` leads to older ones.
struct InboxFilter : Page {
  std::optional<bool> unread;
};
BOOST_DESCRIBE_STRUCT(InboxFilter, (Page), (unread))

struct Inbox {
  std::int64_t unread = 0;
  std::vector<Notification> notifications;
};
BOOST_DESCRIBE_STRUCT(Inbox, (), (unread, notifications))

struct ReadMark {
  std::optional<std::int64_t> up_to;  // an id; all, if left out
};
BOOST_DESCRIBE_STRUCT(ReadMark, (), (up_to))

Result<Inbox> inbox(const Read& read, const InboxFilter& filter);
Result<> mark_read(const Write& write, const ReadMark& mark);
Result<> save_settings(const Write& write, const NotificationSettings& settings);

Result<> forget_old_notifications(const Write& write);

}  // namespace tenure::platform
