#pragma once

#include "scheduler/views.hpp"

namespace tenure::api {

struct LedgerLine : scheduler::Loan {
  bool simulated = false;
  std::string name;  // the workload's
  std::string user;
  std::optional<Time> likely_return;  // of an open one, going by like work
};
BOOST_DESCRIBE_STRUCT(LedgerLine, (scheduler::Loan), (simulated, name, user, likely_return))

struct GroupBalance : scheduler::Balance {
  bool simulated = false;
};
BOOST_DESCRIBE_STRUCT(GroupBalance, (scheduler::Balance), (simulated))

}  // namespace tenure::api
