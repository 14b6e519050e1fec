#pragma once

#include "scratch/staging.hpp"

namespace tenure::scratch {

// Carries out an order, as root, in a process with one thread. It trusts the server to say which
// disks and hosts are meant, and never to supply a command or to act for root.
Result<Findings> carry_out(const Order& order, const backends::Host& host, int server,
                           const Reporter& report);

}  // namespace tenure::scratch
