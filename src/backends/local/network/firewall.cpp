#include "backends/local/network/firewall.hpp"

#include <fmt/format.h>

#include <array>

#include "backends/local/network/addresses.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace tenure::backends {
BOOST_DESCRIBE_STRUCT(Passage, (), (from, to_group, to_address, port))
}

namespace tenure::backends::network {
namespace {

// This host, loopback, link-local (where clouds keep their credentials), multicast, and work's own.
constexpr std::array closed_ranges = {"0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4",
                                      whole_range};
constexpr int dns_port = 53;
// In a user namespace, nft cannot enlarge its socket's buffer, which must hold a whole script.
constexpr std::size_t most_rules_at_once = 150;

// One test of a rule, or none for "any".
template <class Number>
std::string match(std::string_view what, std::optional<Number> value) {
  return value ? fmt::format("{} {} ", what, *value) : "";
}

std::string to_port(std::optional<int> port) {
  return match("meta l4proto { tcp, udp } th dport", port);
}

std::string between_groups(const Firewall& firewall) {
  std::string rules;
  for (const std::int64_t group : firewall.groups) {
    rules += fmt::format("iifgroup {0} oifgroup {0} accept\n", group);
  }
  for (const auto& [from, to, address, port] : firewall.passages) {
    if (!to) continue;
    rules += fmt::format("ct direction original {}oifgroup {} {}accept\n", match("iifgroup", from),
                         *to, to_port(port));
    rules += fmt::format("ct direction reply {}iifgroup {} {}accept\n", match("oifgroup", from),
                         *to, match("meta l4proto { tcp, udp } th sport", port));
  }
  return rules;
}

std::string outward(const Firewall& firewall) {
  std::string rules;
  const auto open = [&](const Passage& passage, std::string_view address) {
    rules += fmt::format("{}ip daddr {} {}accept\n", match("iifgroup", passage.from), address,
                         to_port(passage.port));
  };
  const auto close = [&](std::string_view address) {
    rules += fmt::format("ip daddr {} goto refuse\n", address);
  };
  open({.port = dns_port}, resolver_address);
  for (const std::string& resolver : firewall.resolvers) open({.port = dns_port}, resolver);
  for (const Passage& passage : firewall.passages) {
    if (passage.to_group) continue;
    open(passage, passage.to_address.empty() ? machine_address : passage.to_address);
    if (!passage.to_address.empty()) continue;
    for (const std::string& address : firewall.machine) open(passage, address);
  }
  for (const char* range : closed_ranges) close(range);
  for (const std::string& address : firewall.machine) close(address);
  return rules;
}

}  // namespace

std::vector<std::string> scripts_for(const Firewall& firewall, int table) {
  // To add a table before it is deleted makes it no error if there was none.
  std::vector<std::string> scripts{fmt::format(R"(add table ip tenure{0}
delete table ip tenure{0}
table ip tenure{0} {{
  chain refuse {{
    meta l4proto tcp reject with tcp reset
    reject with icmp type admin-prohibited
  }}
  chain outward {{
  }}
  chain between {{
  }}
}}
)",
                                               table)};
  std::size_t added = 0;
  const auto add = [&](std::string_view chain, const std::string& rules) {
    for (const std::string_view rule : split(rules, '\n')) {
      if (++added % most_rules_at_once == 0) scripts.emplace_back();
      scripts.back() += fmt::format("add rule ip tenure{} {} {}\n", table, chain, rule);
    }
  };
  add("outward", outward(firewall) + "accept");
  add("between", between_groups(firewall) + "goto refuse");
  scripts.back() += fmt::format(R"(add table ip tenure{1}
delete table ip tenure{1}
table ip tenure{0} {{
  chain input {{
    type filter hook input priority filter; policy drop
    goto refuse
  }}
  chain forward {{
    type filter hook forward priority filter; policy drop
    iifname "{2}" ct direction reply accept
    iifname "{2}" drop
    oifname "{2}" goto outward
    goto between
  }}
  chain leaving {{
    type nat hook postrouting priority srcnat
    oifname "{2}" masquerade random
  }}
}}
)",
                                table, 1 - table, uplink_name);
  return scripts;
}

std::string encode(const std::vector<Passage>& passages) { return to_json_text(passages); }

Result<std::vector<Passage>> decode_passages(std::string_view text) {
  return from_json_text<std::vector<Passage>>(text, as_stored);
}

}  // namespace tenure::backends::network
