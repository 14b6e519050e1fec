#include "platform/network/rules.hpp"

#include <arpa/inet.h>

#include <mutex>

#include "backends/reach.hpp"
#include "base/nearest.hpp"
#include "base/text.hpp"
#include "platform/audit/audit.hpp"
#include "platform/identity/steps.hpp"
#include "platform/records.hpp"
#include "platform/site/applied.hpp"
#include "platform/site/stored.hpp"

namespace tenure::platform {
namespace {

constexpr const char* document = "network_rules";
constexpr std::string_view the_host = "host";
constexpr std::size_t most_rules = 1000;
constexpr std::size_t longest_note = 200;

struct Stored {
  std::vector<NetworkRule> rules;
  std::int64_t last_id = 0;
};
BOOST_DESCRIBE_STRUCT(Stored, (), (rules, last_id))

Result<Stored> load(const Transaction& transaction) {
  const std::optional<std::string> text = TRY(load_document(transaction, document));
  return text ? decode_record<Stored>(*text) : Stored{};
}

// In its one spelling, which is also all that the firewall's script can be given.
Result<std::string> plain_address(std::string_view given) {
  std::string text = lower_case(trimmed(given));
  if (text == the_host) return text;
  const std::size_t slash = text.find('/');
  const std::string first = text.substr(0, slash);
  const std::int64_t length =
      slash == std::string::npos ? 32 : parse_integer(text.substr(slash + 1)).value_or(-1);
  in_addr address{};
  if (text.contains('\0') || inet_pton(AF_INET, first.c_str(), &address) != 1 || length < 0 ||
      length > 32) {
    return fail(Fault::invalid,
                "to_address is {}, but takes host, an IPv4 address or a range such as 10.1.0.0/16",
                in_quotes(given));
  }
  const std::uint64_t number = ntohl(address.s_addr);
  if (number % (std::uint64_t{1} << (32 - length)) != 0) {
    return fail(Fault::invalid, "to_address is {}, but no range of /{} starts at {}", text, length,
                first);
  }
  if (first.starts_with("127.")) {
    return fail(Fault::invalid, "{} is the work's own; for the server's loopback, give host", text);
  }
  if (number >> 28 == 0xf) {
    return fail(Fault::invalid, "{} is among the addresses of work; name its group instead", text);
  }
  return length == 32 ? first : fmt::format("{}/{}", first, length);
}

Result<> check_group(const Transaction& transaction, const std::optional<std::string>& name) {
  if (!name) return {};
  std::vector<std::string> names;
  for (const site::Group& group : TRY(stored_site(transaction)).groups) names.push_back(group.name);
  if (std::ranges::count(names, *name) == 0) {
    return fail(Fault::not_found, "{}", unknown_name("group", *name, names));
  }
  TRY(group_number(transaction, *name));  // so that a reader finds one
  return {};
}

Result<NewNetworkRule> checked(const Transaction& transaction, NewNetworkRule rule) {
  if (rule.to_group.has_value() == rule.to_address.has_value()) {
    return fail(Fault::invalid, "give either to_group or to_address");
  }
  if (rule.to_address) rule.to_address = TRY(plain_address(*rule.to_address));
  if (rule.port) TRY(check_port(*rule.port));
  if (rule.note && rule.note->size() > longest_note) {
    return fail(Fault::invalid, "note has {} bytes, and may have {}", rule.note->size(),
                longest_note);
  }
  TRY(check_group(transaction, rule.from));
  TRY(check_group(transaction, rule.to_group));
  if (rule.from && rule.from == rule.to_group) {
    return fail(Fault::invalid, "the work of {} reaches its own with no rule", *rule.from);
  }
  return rule;
}

// A rule would suggest that all else is closed.
Result<> check_networks(const backends::Inventory& inventory) {
  const auto& limits = inventory.unenforced;
  const auto open = std::ranges::find(limits, "network", &backends::Unenforced::limit);
  if (open == limits.end()) return {};
  return fail(Fault::refused, "a rule would have no effect here. {}", open->reason);
}

// Even a write that failed may have been stored.
Result<NetworkRule> change(const Steps& steps,
                           const std::function<Result<NetworkRule>(const Write&, Stored&)>& edit) {
  Result<NetworkRule> changed =
      write_step<NetworkRule>(steps, [&](const Write& write) -> Result<NetworkRule> {
        Stored stored = TRY(load(write));
        NetworkRule rule = TRY(edit(write, stored));
        TRY(save_document(write, document, to_json_text(stored)));
        return rule;
      });
  const Result<> enforced = enforce_network_rules(steps.platform);
  if (!changed || enforced) return changed;
  return fail(Fault::unavailable, "the change to rule {} is stored, but does not hold yet: {}",
              changed->id, enforced.error().message);
}

}  // namespace

Result<std::vector<NetworkRule>> network_rules(const Transaction& transaction) {
  return TRY(load(transaction)).rules;
}

Result<NetworkRule> add_network_rule(const Steps& steps, const NewNetworkRule& asked) {
  return change(steps, [&](const Write& write, Stored& stored) -> Result<NetworkRule> {
    TRY(check_networks(*write.backend.inventory()));
    NetworkRule rule{TRY(checked(write, asked)), ++stored.last_id, write.caller.name, write.now};
    const auto way = [](const NetworkRule& one) {
      return std::tie(one.from, one.to_group, one.to_address, one.port);
    };
    if (const auto same = std::ranges::find(stored.rules, way(rule), way);
        same != stored.rules.end()) {
      return fail(Fault::conflict, "network rule {} already allows that", same->id);
    }
    if (stored.rules.size() >= most_rules) {
      return fail(Fault::too_many, "a site may have {} network rules; remove one", most_rules);
    }
    stored.rules.push_back(rule);
    TRY(audit(write, {"network_rule", std::to_string(rule.id), {}, to_json_text(rule)}));
    return rule;
  });
}

Result<NetworkRule> remove_network_rule(const Steps& steps, std::int64_t id) {
  return change(steps, [&](const Write& write, Stored& stored) -> Result<NetworkRule> {
    const auto found = std::ranges::find(stored.rules, id, &NetworkRule::id);
    if (found == stored.rules.end()) {
      return fail(Fault::not_found, "there is no network rule {}", id);
    }
    NetworkRule rule = *found;
    stored.rules.erase(found);
    TRY(audit(write, {"network_rule", std::to_string(id), to_json_text(rule)}));
    return rule;
  });
}

Result<> enforce_network_rules(Platform& platform) {
  // Or an older reading could reach the backend after a newer one.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  return platform.read({.permission = anyone}, [](const Read& read) -> Result<> {
    std::vector<backends::Passage> passages;
    for (const NetworkRule& rule : TRY(network_rules(read))) {
      backends::Passage& passage = passages.emplace_back(backends::Passage{.port = rule.port});
      if (rule.from) passage.from = TRY(group_number(read, *rule.from));
      if (rule.to_group) passage.to_group = TRY(group_number(read, *rule.to_group));
      if (rule.to_address != the_host) passage.to_address = rule.to_address.value_or("");
    }
    return read.backend.reach().permit(passages);
  });
}

Result<> check_port(std::int64_t port) {
  if (port >= 1 && port <= 65'535) return {};
  return fail(Fault::invalid, "port is {}, and must be from 1 to 65535", port);
}

}  // namespace tenure::platform
