#pragma once

#include "backends/local/local.hpp"

namespace tenure::backends {

// Makes the backend that runs work on the cluster that the file `settings` describes. Of `options`,
// it heeds the data folder and `may_stand_by`, and it gives up root as `start_local` does. It waits
// to hear of the cluster's nodes, unless an earlier server has left what it knew.
Result<LocalHost> start_kubernetes(const std::string& settings, const LocalOptions& options,
                                   std::function<void(std::string_view)> log);

// Asks that cluster what a server would ask first, changes nothing, and gives its version.
Result<std::string> probe_kubernetes(const std::string& settings);

}  // namespace tenure::backends
