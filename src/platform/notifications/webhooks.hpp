#pragma once

// The addresses to which notifications are posted.

#include "platform/context.hpp"
#include "platform/notifications/notification.hpp"
#include "platform/records.hpp"

namespace tenure::platform {

struct WebhookFilter {
  std::optional<std::string> group;  // all, if left out
  std::vector<Occasion> kinds;       // all, if empty
};
BOOST_DESCRIBE_STRUCT(WebhookFilter, (), (group, kinds))

struct NewWebhook : WebhookFilter {
  std::string name;
  std::string url;
};
BOOST_DESCRIBE_STRUCT(NewWebhook, (WebhookFilter), (name, url))

// The rest of its address is a secret.
struct Webhook : WebhookFilter {
  std::string name;
  std::string host;
  std::int64_t unsent = 0;
  std::optional<std::string> trouble;
};
BOOST_DESCRIBE_STRUCT(Webhook, (WebhookFilter), (name, host, unsent, trouble))

Result<std::vector<Webhook>> list_webhooks(const Read& read);
Result<Webhook> add_webhook(const Write& write, const NewWebhook& wanted);
Result<Webhook> remove_webhook(const Write& write, const std::string& name);

// The names of those that want it.
Result<std::vector<std::string>> webhooks_for(const Transaction& transaction,
                                              const Notification& notification);
Result<std::string> url_of_webhook(const Transaction& transaction, const std::string& name);

}  // namespace tenure::platform
