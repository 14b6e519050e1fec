#include "platform/notifications/inbox.hpp"

#include "platform/clock.hpp"
#include "platform/live.hpp"

namespace tenure::platform {

Result<Inbox> inbox(const Read& read, const InboxFilter& filter) {
  const std::string& user = read.caller.name;
  Inbox found{
      TRY(read.db.query("SELECT count(*) FROM notifications WHERE user_name = $1 AND is_read = 0",
                        {user}))
          .at(0)
          .integer(0)};
  const std::int64_t size = TRY(filter.size());
  for (const store::Row& row :
       TRY(read.db.query("SELECT record, is_read FROM notifications WHERE user_name = $1 AND id < "
                         "$2 AND is_read <= $3 ORDER BY id DESC LIMIT $4",
                         {user, filter.after.value_or(INT64_MAX),
                          std::int64_t{filter.unread.value_or(false) ? 0 : 1}, size}))) {
    found.notifications.push_back(TRY(decode_record<Notification>(row.text(0))));
    found.notifications.back().read = row.integer(1) != 0;
  }
  return found;
}

Result<> mark_read(const Write& write, const ReadMark& mark) {
  write.live.news().note("notifications");
  return write.db.execute(
      "UPDATE notifications SET is_read = 1 WHERE user_name = $1 AND id <= $2 AND is_read = 0",
      {write.caller.name, mark.up_to.value_or(INT64_MAX)});
}

Result<> save_settings(const Write& write, const NotificationSettings& settings) {
  return write.db.execute(
      "INSERT INTO notification_settings (user_name, record) VALUES ($1, $2) ON CONFLICT "
      "(user_name) DO UPDATE SET record = excluded.record",
      {write.caller.name, to_json_text(settings)});
}

// The newest stays, so that no id is used twice.
Result<> forget_old_notifications(const Write& write) {
  return write.db.execute(
      "DELETE FROM notifications WHERE made_at < $1 AND id < (SELECT max(id) FROM notifications)",
      {stored(write.now - std::chrono::days{90})});
}

}  // namespace tenure::platform
