#include "api/subjects.hpp"
#include "platform/notifications/inbox.hpp"
#include "platform/notifications/notify.hpp"
#include "platform/notifications/webhooks.hpp"

namespace tenure::api {
namespace {

using platform::Inbox;
using platform::NotificationSettings;
using platform::signed_in;
using platform::Webhook;

constexpr Permission manage_webhooks{"webhooks.manage"};

struct WebhookPath {
  std::string webhook;
};
BOOST_DESCRIBE_STRUCT(WebhookPath, (), (webhook))

Result<Later<Inbox>> mark_read(const Write& write, const Body<platform::ReadMark>& mark) {
  TRY(platform::mark_read(write, mark));
  return at_once(TRY(platform::inbox(write, {})));
}

Result<NotificationSettings> settings(const Read& read) {
  return platform::settings_of(read, read.caller.name);
}

Result<Later<NotificationSettings>> save_settings(const Write& write,
                                                  const Body<NotificationSettings>& wanted) {
  TRY(platform::save_settings(write, wanted));
  return at_once(TRY(settings(write)));
}

Result<Later<Webhook>> add(const Write& write, const Body<platform::NewWebhook>& wanted) {
  return at_once(TRY(platform::add_webhook(write, wanted)));
}

Result<Later<Webhook>> remove(const Write& write, const WebhookPath& path) {
  return at_once(TRY(platform::remove_webhook(write, path.webhook)));
}

}  // namespace

Routes notification_routes() {
  return {
      route({"GET", "/api/v1/notifications", "listNotifications", signed_in,
             "What the caller has been told, newest first"},
            platform::inbox),
      route({"POST", "/api/v1/notifications/read", "markNotificationsRead", signed_in,
             "Mark them as read"},
            mark_read),
      route({"GET", "/api/v1/notifications/settings", "getNotificationSettings", signed_in,
             "The kinds of which the caller gets no e-mail"},
            settings),
      route({"PUT", "/api/v1/notifications/settings", "setNotificationSettings", signed_in,
             "Choose those"},
            save_settings),
      route({"GET", "/api/v1/webhooks", "listWebhooks", manage_webhooks,
             "Where notifications are posted, and how many are still to go"},
            platform::list_webhooks),
      route({"POST", "/api/v1/webhooks", "addWebhook", manage_webhooks,
             "Have notifications posted to an address", 201},
            add),
      route({"DELETE", "/api/v1/webhooks/{webhook}", "removeWebhook", manage_webhooks,
             "Post no more to it"},
            remove),
  };
}

}  // namespace tenure::api
