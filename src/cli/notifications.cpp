#include <fmt/format.h>

#include "base/file.hpp"
#include "base/table.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "platform/notifications/inbox.hpp"
#include "platform/notifications/webhooks.hpp"

namespace tenure::cli {
namespace {

using platform::Occasion;
using platform::Webhook;

Result<std::vector<Occasion>> kinds_in(const Arguments& arguments, const std::string& option) {
  std::vector<Occasion> kinds;
  for (const std::string& word : arguments.all(option))
    kinds.push_back(TRY(in_file(option, parse_word<Occasion>(word))));
  return kinds;
}

std::string words_for(const std::vector<Occasion>& kinds) {
  return fmt::to_string(fmt::join(kinds | std::views::transform(to_word<Occasion>), ", "));
}

std::string inbox_text(const platform::Inbox& inbox) {
  if (inbox.notifications.empty()) return "There is nothing new.\n";
  Table table({{}, {}, {}});
  for (const platform::Notification& one : std::views::reverse(inbox.notifications)) {
    table.add({one.read ? "" : "*", local_time(one.at), one.text});
  }
  return table.text();
}

Result<int> list(const Arguments& arguments) {
  return show(arguments,
              {"GET", arguments.has("--all") ? "/notifications" : "/notifications?unread=true"},
              inbox_text);
}

Result<int> mark_read(const Arguments& arguments) {
  return show(
      arguments, {"POST", "/notifications/read", "{}"},
      +[](const platform::Inbox& /*inbox*/) { return line("All are marked as read."); });
}

Result<int> mail(const Arguments& arguments) {
  const platform::NotificationSettings wanted{TRY(kinds_in(arguments, "--except"))};
  const bool changes = arguments.has("--except") || arguments.has("--all");
  return show(
      arguments,
      {changes ? "PUT" : "GET", "/notifications/settings", changes ? to_json_text(wanted) : ""},
      +[](const platform::NotificationSettings& now) {
        return line(fmt::format("You are mailed every kind{}.",
                                now.no_mail.empty() ? "" : " but " + words_for(now.no_mail)));
      });
}

std::string webhooks_text(const std::vector<Webhook>& all) {
  if (all.empty()) return "There are no webhooks.\n";
  Table table({{"NAME"}, {"HOST"}, {"GROUP"}, {"KINDS"}, {"UNSENT", Align::right}, {"TROUBLE"}});
  for (const Webhook& one : all) {
    table.add({one.name, one.host, one.group.value_or("all"),
               one.kinds.empty() ? "all" : words_for(one.kinds), std::to_string(one.unsent),
               one.trouble.value_or("")});
  }
  return table.text();
}

Result<int> add(const Arguments& arguments) {
  const platform::NewWebhook wanted{{arguments.find("--group"), TRY(kinds_in(arguments, "--kind"))},
                                    arguments.text("NAME"),
                                    arguments.text("URL")};
  return show(
      arguments, {"POST", "/webhooks", to_json_text(wanted)}, +[](const Webhook& made) {
        return line(fmt::format("Webhook {} posts to {}.", made.name, made.host));
      });
}

Result<int> remove(const Arguments& arguments) {
  return show(
      arguments, {"DELETE", path_of("webhooks", arguments.text("NAME"))},
      +[](const Webhook& gone) { return line("Removed webhook " + gone.name + "."); });
}

}  // namespace

Subject notification_commands() {
  return {"Notifications",
          {{"notifications",
            "Show what you have been told, and have not read",
            {{"-a,--all", "Also what you have read"}, json_flag},
            {"tenure notifications"},
            list},
           {"notifications read",
            "Mark them all as read",
            {json_flag},
            {"tenure notifications read"},
            mark_read},
           {"notifications mail",
            "Show or choose which kinds come by e-mail",
            {{"--except KIND...", "All but this one"}, {"--all", "Every kind"}, json_flag},
            {"tenure notifications mail --except started --except notice"},
            mail},
           {"webhook", "Say where notifications are posted"},
           {"webhook list",
            "List the webhooks, and how many are still to go to each",
            {json_flag},
            {"tenure webhook list"},
            [](const Arguments& arguments) {
              return show(arguments, {"GET", "/webhooks"}, webhooks_text);
            }},
           {"webhook add",
            "Have notifications posted to an address",
            {{"NAME", "What to call it"},
             {"URL", "The address, which is never shown again"},
             {"--group NAME", "Only this group's"},
             {"--kind KIND...", "Only this kind"},
             json_flag},
            {"tenure webhook add chat https://chat.example.edu/hooks/x8f3 --group vision --kind "
             "failed"},
            add},
           {"webhook remove",
            "Post no more to one",
            {{"NAME", "The webhook"}, json_flag},
            {"tenure webhook remove chat"},
            remove}}};
}

}  // namespace tenure::cli
