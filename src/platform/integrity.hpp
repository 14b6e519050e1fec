#pragma once

#include "base/json.hpp"
#include "store/sql.hpp"

namespace tenure::platform {

struct Integrity {
  std::int64_t workloads = 0;       // that were read
  std::vector<std::string> faults;  // the first hundred
};
BOOST_DESCRIBE_STRUCT(Integrity, (), (workloads, faults))

// Whether what a site has stored can be read, and agrees with itself. Call it in a transaction.
Result<Integrity> check_integrity(store::Connection& db);

}  // namespace tenure::platform
