#pragma once

#include "backends/local/accounts.hpp"
#include "backends/local/host.hpp"
#include "scratch/order.hpp"

namespace tenure::scratch {

using Reporter = std::function<void(const StagingProgress&)>;

struct Staging {
  const Order& order;  // for `staging_in` or `staging_out`
  backends::Account account;
  const backends::Host& host;
  std::string folder;  // at which this machine has the file system mounted
  int server;          // it gives up when this hangs up
  Reporter report;
};

// Makes the order's transfers, in a process that has only the account's rights. A stage-out tries
// each even after one has failed, and ends once all is on disk. The caller must have one thread.
Result<> stage(const Staging& staging);

}  // namespace tenure::scratch
