#pragma once

#include <stop_token>

#include "scratch/order.hpp"

namespace tenure::backends {
class Errands;
struct Host;
}  // namespace tenure::backends

namespace tenure::scratch {

// Has orders carried out as errands, each by a process that has root, and that holds nothing which
// the next could not find out again.
class Workshop {
 public:
  // They must have been started with `take_order`.
  explicit Workshop(const backends::Errands& errands) : errands_(errands) {}

  // Any thread may call it. Orders for one file system run one after another, even if the first
  // came from a server that has since been killed. `Fault::unavailable` means that it may work if
  // it is tried again.
  Result<Findings> run(const Order& order, std::stop_token stop = {},
                       const std::function<void(const StagingProgress&)>& heed = {}) const;

 private:
  const backends::Errands& errands_;
};

// The errand's side.
Result<std::string> take_order(const std::string& text, const backends::Host& host, int server);

}  // namespace tenure::scratch
