#include "platform/notifications/webhooks.hpp"

#include "base/contains.hpp"
#include "base/text.hpp"
#include "http/url.hpp"
#include "platform/audit/audit.hpp"
#include "platform/secrets/seal.hpp"
#include "platform/site/entries.hpp"
#include "site/checks.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t most_webhooks = 100;
constexpr std::size_t longest_url = 2000;
constexpr std::string_view sealed_as = "webhook";

Result<std::vector<Webhook>> all_webhooks(const Transaction& transaction) {
  return query_records<Webhook>(transaction, "SELECT record FROM webhooks ORDER BY name");
}

}  // namespace

Result<std::vector<Webhook>> list_webhooks(const Read& read) {
  std::vector<Webhook> all = TRY(all_webhooks(read));
  for (Webhook& one : all) {
    const store::Row row =
        TRY(read.db.query("SELECT count(*), max(trouble) FROM deliveries WHERE webhook = $1",
                          {one.name}))
            .at(0);
    one.unsent = row.integer(0);
    if (!row.is_null(1)) one.trouble = row.text(1);
  }
  return all;
}

Result<Webhook> add_webhook(const Write& write, const NewWebhook& wanted) {
  TRY(site::check_name(wanted.name));
  if (wanted.group) TRY(find_entry(write, lists::groups, *wanted.group));
  const auto url = http::parse_url(wanted.url);
  if (!url || wanted.url.size() > longest_url) {
    return fail(Fault::invalid,
                "url must begin with https:// or http://, and have {} bytes at most", longest_url);
  }
  const std::vector<Webhook> others = TRY(all_webhooks(write));
  if (std::ranges::count(others, wanted.name, &Webhook::name) != 0) {
    return fail(Fault::conflict, "there is already a webhook {}", in_quotes(wanted.name));
  }
  if (others.size() == most_webhooks)
    return fail(Fault::refused, "a site can have {} webhooks at most", most_webhooks);
  Webhook made{wanted, wanted.name, url->address.host};
  TRY(write.db.execute("INSERT INTO webhooks (name, sealed_url, record) VALUES ($1, $2, $3)",
                       {made.name, seal(wanted.url, sealed_as), to_json_text(made)}));
  TRY(audit(write, {"webhook", made.name, {}, to_json_text(made)}));
  return made;
}

Result<Webhook> remove_webhook(const Write& write, const std::string& name) {
  for (const Webhook& one : TRY(all_webhooks(write))) {
    if (one.name != name) continue;
    TRY(write.db.execute("DELETE FROM deliveries WHERE webhook = $1", {name}));
    TRY(write.db.execute("DELETE FROM webhooks WHERE name = $1", {name}));
    TRY(audit(write, {"webhook", name, to_json_text(one)}));
    return one;
  }
  return fail(Fault::not_found, "there is no webhook {}", in_quotes(name));
}

Result<std::vector<std::string>> webhooks_for(const Transaction& transaction,
                                              const Notification& notification) {
  std::vector<std::string> names;
  for (const Webhook& one : TRY(all_webhooks(transaction))) {
    if ((!one.group || one.group == notification.group) &&
        (one.kinds.empty() || contains(one.kinds, notification.kind))) {
      names.push_back(one.name);
    }
  }
  return names;
}

Result<std::string> url_of_webhook(const Transaction& transaction, const std::string& name) {
  const store::Rows rows =
      TRY(transaction.db.query("SELECT sealed_url FROM webhooks WHERE name = $1", {name}));
  if (rows.empty()) return fail(Fault::not_found, "there is no webhook {}", in_quotes(name));
  return unseal(rows[0].text(0), sealed_as);
}

}  // namespace tenure::platform
