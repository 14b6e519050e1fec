#pragma once

#include "backends/errand_files.hpp"
#include "backends/local/accounts.hpp"
#include "backends/local/descriptors.hpp"
#include "backends/local/host.hpp"

namespace tenure::backends {

// Does an errand, as root in `work/`, and gives its answer. `read` answers with a descriptor. So
// does `write`, which then waits for a message, and answers again once the file is in place.
// `known` is the tree's account, if it has been looked up elsewhere.
Result<Parcel> perform(const FileErrand& errand, const Host& host, int server,
                       const std::optional<Account>& known = {});

class Errands;

// Has each call done as an errand.
std::unique_ptr<Files> make_local_files(const Errands& errands);

}  // namespace tenure::backends
