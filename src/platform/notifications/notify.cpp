#include "platform/notifications/notify.hpp"

#include "base/contains.hpp"
#include "platform/clock.hpp"
#include "platform/notifications/webhooks.hpp"

namespace tenure::platform {
namespace {

Result<> store_copy(const Transaction& transaction, Notification notification, store::Value user,
                    const std::string& topic, const std::vector<std::string>& channels) {
  notification.id =
      TRY(transaction.db.query("SELECT coalesce(max(id), 0) + 1 FROM notifications", {}))
          .at(0)
          .integer(0);
  TRY(
      transaction.db.execute("INSERT INTO notifications (id, user_name, topic, made_at, is_read, "
                             "record) VALUES ($1, $2, $3, $4, 0, $5)",
                             {notification.id, std::move(user), topic, stored(notification.at),
                              to_json_text(notification)}));
  for (const std::string& webhook : channels) {
    TRY(transaction.db.execute(
        "INSERT INTO deliveries (notification_id, webhook, tries, try_at) VALUES ($1, $2, 0, $3)",
        {notification.id, webhook, stored(notification.at)}));
  }
  return {};
}

Result<std::vector<std::string>> names(const Transaction& transaction, std::string_view sql,
                                       const store::Values& values) {
  std::vector<std::string> found;
  for (const store::Row& row : TRY(transaction.db.query(sql, values))) found.push_back(row.text(0));
  return found;
}

}  // namespace

Result<> notify(const Transaction& transaction, News& news, std::vector<std::string> users,
                Notification notification, const std::string& topic) {
  if (!topic.empty() &&
      !TRY(transaction.db.query("SELECT 1 FROM notifications WHERE topic = $1 LIMIT 1", {topic}))
           .empty())
    return {};
  if (!notification.group) {
    const auto payers = TRY(names(
        transaction,
        "SELECT group_name FROM projects WHERE name = $1 UNION SELECT group_name FROM workloads "
        "WHERE id = $2",
        {notification.project.value_or(""), notification.workload.value_or(WorkloadId{0}).value}));
    if (!payers.empty()) notification.group = payers.front();
  }
  notification.at = transaction.now;
  notification.users = std::move(users);
  for (const std::string& user : notification.users) {
    const store::Rows found =
        TRY(transaction.db.query("SELECT email FROM users WHERE name = $1", {user}));
    if (found.empty()) continue;
    const bool gets_mail =
        !found[0].is_null(0) &&
        !contains(TRY(settings_of(transaction, user)).no_mail, notification.kind);
    TRY(store_copy(transaction, notification, user, topic,
                   std::vector<std::string>(gets_mail ? 1 : 0)));
  }
  news.note("notifications");
  const std::vector<std::string> webhooks = TRY(webhooks_for(transaction, notification));
  return webhooks.empty() ? Result<>{} : store_copy(transaction, notification, {}, topic, webhooks);
}

Result<std::vector<std::string>> admins_of(const Transaction& transaction,
                                           const std::string& project) {
  constexpr std::string_view listed =
      "SELECT name FROM members WHERE kind = $1 AND holder = $2 AND level = 3 ORDER BY id";
  std::string group;
  for (std::string name = project; !name.empty();) {
    const store::Rows rows = TRY(transaction.db.query(
        "SELECT parent, group_name, owner FROM projects WHERE name = $1", {name}));
    if (rows.empty()) break;
    if (!rows[0].is_null(2)) return std::vector{rows[0].text(2)};
    if (auto admins = TRY(names(transaction, listed, {"project_member", name})); !admins.empty())
      return admins;
    name = rows[0].text(0);
    if (group.empty()) group = rows[0].text(1);
  }
  if (auto admins = TRY(names(transaction, listed, {"group_member", group})); !admins.empty())
    return admins;
  return names(transaction, "SELECT name FROM users WHERE role = 'admin' ORDER BY id", {});
}

Result<NotificationSettings> settings_of(const Transaction& transaction, const std::string& user) {
  const auto found = TRY(query_records<NotificationSettings>(
      transaction, "SELECT record FROM notification_settings WHERE user_name = $1", {user}));
  return found.empty() ? NotificationSettings{} : found.front();
}

}  // namespace tenure::platform
