#include "platform/notifications/courier.hpp"

#include "base/file.hpp"
#include "base/rest.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "http/client.hpp"
#include "platform/clock.hpp"
#include "platform/live.hpp"
#include "platform/log.hpp"
#include "platform/notifications/webhooks.hpp"
#include "platform/storage/doors.hpp"

namespace tenure::http {
BOOST_DESCRIBE_STRUCT(MailServer, (), (url, from, user, password, ca_file, starttls))
}

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_pause = 10min;
constexpr std::chrono::days given_up_after{3};
constexpr std::size_t longest_subject = 70;

struct Delivery {
  Notification notification;
  std::string webhook;
  std::int64_t tries = 0;
  std::string address;  // empty if there is none any more
};

// Each webhook and each mailbox gets its own in order, so one that is down costs one try at a time.
Result<std::optional<Delivery>> next_due(const Read& read, bool is_mail) {
  const store::Rows rows = TRY(read.db.query(
      fmt::format("SELECT n.record, d.webhook, d.tries, u.email FROM "
                  "(SELECT webhook, min(id) AS first_id FROM deliveries "
                  "JOIN notifications ON id = notification_id WHERE webhook {} '' "
                  "GROUP BY webhook, user_name) AS heads "
                  "JOIN deliveries d ON d.webhook = heads.webhook AND d.notification_id = first_id "
                  "JOIN notifications n ON n.id = first_id "
                  "LEFT JOIN users u ON u.name = n.user_name "
                  "WHERE d.try_at <= $1 ORDER BY first_id LIMIT 1",
                  is_mail ? "=" : "<>"),
      {stored(read.now)}));
  if (rows.empty()) return std::nullopt;
  const store::Row& row = rows.front();
  Delivery delivery{TRY(decode_record<Notification>(row.text(0))), row.text(1), row.integer(2)};
  delivery.address = is_mail ? (row.is_null(3) ? "" : row.text(3))
                             : url_of_webhook(read, delivery.webhook).value_or("");
  return delivery;
}

http::Letter letter_of(const Delivery& delivery) {
  const Notification& notification = delivery.notification;
  const std::string& text = notification.text;
  std::string subject =
      text.substr(0, std::min({text.find(". "), text.size() - 1, longest_subject}));
  subject.resize(utf8_length(subject));
  return {fmt::format("{}.{}", notification.id, stored(notification.at)), notification.at,
          delivery.address, "[Tenure] " + subject, text};
}

Result<> post(const Delivery& delivery, const std::stop_token& stop) {
  const http::Request request{"POST",
                              delivery.address,
                              {{"content-type", "application/json"}, {"user-agent", "tenure"}},
                              to_json_text(delivery.notification)};
  const Result<http::Response> reply = http::fetch(request, {.patience = 10s, .stop = stop});
  if (!reply) return fail(Fault::unavailable, "{}", reply.error().message);
  if (reply->status / 100 == 2) return {};
  // These are about this one message.
  return fail(reply->status == 400 || reply->status == 413 || reply->status == 422
                  ? Fault::refused
                  : Fault::unavailable,
              "it answered {}", reply->status);
}

Result<> note(const Write& write, const Delivery& delivery, const Result<>& sent) {
  const store::Values key{delivery.notification.id, delivery.webhook};
  const std::string receiver =
      delivery.webhook.empty() ? "the mail server" : "webhook " + delivery.webhook;
  const bool is_final = sent || sent.error().fault == Fault::refused ||
                        write.now > delivery.notification.at + given_up_after;
  if (!delivery.webhook.empty() && (!sent || delivery.tries > 0))
    write.live.news().note("webhooks");
  if (!sent && (is_final || delivery.tries == 0)) {
    log(fmt::format("Notification {} {} {}: {}.", delivery.notification.id,
                    is_final ? "is not sent to" : "waits for", receiver, sent.error().message));
  }
  if (is_final)
    return write.db.execute("DELETE FROM deliveries WHERE notification_id = $1 AND webhook = $2",
                            key);
  const Duration pause = std::min(
      Duration{std::int64_t{1} << std::min<std::int64_t>(delivery.tries, 20)}, longest_pause);
  return write.db.execute(
      "UPDATE deliveries SET tries = tries + 1, try_at = $3, trouble = $4 WHERE notification_id = "
      "$1 AND webhook = $2",
      {key[0], key[1], stored(write.now + pause), printable(sent.error().message)});
}

// True if there may be more to send at once. `mail` is null for webhooks.
Result<bool> send_next(Platform& platform, const std::optional<http::MailServer>* mail,
                       const std::stop_token& stop) {
  const auto delivery = TRY(read_as<std::optional<Delivery>>(
      platform, as_server, [&](const Read& read) { return next_due(read, mail != nullptr); }));
  if (!delivery) return false;
  Result<> sent;
  if (mail == nullptr) {
    sent = post(*delivery, stop);
  } else if (*mail && !delivery->address.empty()) {
    sent = http::send_mail(**mail, letter_of(*delivery), stop);
  }
  if (!sent && stop.stop_requested()) return false;
  TRY(write_as(platform, as_server,
               [&](const Write& write) { return note(write, *delivery, sent); }));
  return true;
}

}  // namespace

Result<http::MailServer> parse_mail_settings(std::string_view text) {
  const YamlDocument document = TRY(parse_yaml(text));
  auto server = TRY(document.as<http::MailServer>());
  if (!server.url.starts_with("smtp://") && !server.url.starts_with("smtps://")) {
    return document.lines.fail(
        "url", "give one such as smtp://mail.example.edu:587, or smtps://mail.example.edu");
  }
  if (!http::is_mail_address(server.from))
    return document.lines.fail("from", "give a plain address, such as tenure@example.edu");
  if (server.ca_file) server.authorities = TRY(read_file(*server.ca_file, largest_yaml));
  return server;
}

Courier::Courier(Platform& platform, std::optional<http::MailServer> mail)
    : mail_(std::move(mail)) {
  for (const bool is_mail : {true, false}) {
    threads_.emplace_back([this, &platform, is_mail](const std::stop_token& stop) {
      // What fails here fails with the store, which the writer reports.
      while (!stop.stop_requested()) {
        if (!send_next(platform, is_mail ? &mail_ : nullptr, stop).value_or(false))
          rest(stop, 500ms);
      }
    });
  }
}

}  // namespace tenure::platform
