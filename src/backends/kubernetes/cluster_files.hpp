#pragma once

#include "backends/kubernetes/logs.hpp"
#include "backends/kubernetes/volumes.hpp"

namespace tenure::backends::kubernetes {

// Has each call done by a porter, and waits for one to start.
std::unique_ptr<Files> make_cluster_files(const Settings& settings, Volumes& volumes,
                                          const Logs& logs, std::stop_token closing);

}  // namespace tenure::backends::kubernetes
