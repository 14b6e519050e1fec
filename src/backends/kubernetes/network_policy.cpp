#include "backends/kubernetes/namespaces.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr int dns_port = 53;

Object matching(Object wanted) { return {{"matchLabels", std::move(wanted)}}; }

Object block(const std::string& range, Array except = {}) {
  return {{"ipBlock", Object{{"cidr", range}, {"except", std::move(except)}}}};
}

// With no peers, any will do.
Object rule(std::string_view direction, Array peers, std::optional<int> port = {}) {
  Object made{{direction, std::move(peers)}};
  if (port) {
    made["ports"] = Array{Object{{"protocol", "TCP"}, {"port", *port}},
                          Object{{"protocol", "UDP"}, {"port", *port}}};
  }
  return made;
}

}  // namespace

Object network_policy(const std::string& site, const std::string& space, std::int64_t group_number,
                      const std::vector<Passage>& passages) {
  const auto work_of = [&](std::optional<std::int64_t> group) {
    Object wanted{{labels::site, site}};
    if (group) wanted[labels::group] = std::to_string(*group);
    return Object{{"namespaceSelector", matching(std::move(wanted))}};
  };
  const Object server{{"namespaceSelector", matching({{"kubernetes.io/metadata.name", site}})},
                      {"podSelector", matching({{labels::role, "server"}})}};
  Array in{rule("from", Array{work_of(group_number), server})};
  // Some networks take an ipBlock to mean only what is outside the cluster.
  Array out{rule("to", Array{Object{{"namespaceSelector", Object{}}},
                             block("0.0.0.0/0", Array{"169.254.0.0/16"}),
                             block("::/0", Array{"fe80::/10", "fd00:ec2::254/128"})}),
            rule("to", {}, dns_port)};
  for (const Passage& passage : passages) {
    if (passage.to_group == group_number) {
      in.push_back(rule("from", Array{work_of(passage.from)}, passage.port));
    }
    const std::string& address = passage.to_address;
    if (address.empty() || passage.from.value_or(group_number) != group_number) continue;
    out.push_back(
        rule("to", Array{block(address.contains('/') ? address : address + "/32")}, passage.port));
  }
  Object policy = new_object(kinds::network_policy, site, space, "tenure-isolation");
  policy["spec"] = Object{{"podSelector", Object{}},
                          {"policyTypes", Array{"Ingress", "Egress"}},
                          {"ingress", std::move(in)},
                          {"egress", std::move(out)}};
  return policy;
}

}  // namespace tenure::backends::kubernetes
