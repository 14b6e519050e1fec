#pragma once

#include <set>
#include <string>
#include <vector>

#include "backends/reach.hpp"

namespace tenure::backends::network {

// What the router lets through. A link to work is in the device group of its group's number.
struct Firewall {
  std::set<std::int64_t> groups;  // all that have had work here
  std::vector<Passage> passages;
  std::vector<std::string> machine;    // its addresses
  std::vector<std::string> resolvers;  // open for DNS, wherever they are

  friend bool operator==(const Firewall&, const Firewall&) = default;
};

// Scripts for `nft` that fill table 0 or 1. The last puts it in the other's place, in one step.
// Every packet is judged, and none passes for belonging to an open connection, so taking a passage
// away cuts those too.
std::vector<std::string> scripts_for(const Firewall& firewall, int table);

// Where the server keeps the passages, in its data folder, for whichever router comes next.
inline constexpr const char* passages_file = "tenure.network";

std::string encode(const std::vector<Passage>& passages);
Result<std::vector<Passage>> decode_passages(std::string_view text);

}  // namespace tenure::backends::network
