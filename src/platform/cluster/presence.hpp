#pragma once

// Whether this site runs on Kubernetes.

#include "backends/cluster.hpp"
#include "platform/context.hpp"

namespace tenure::platform {

// Each start stores the answer, for what has a transaction and no backend.
Result<> note_backend(const Transaction& transaction, const backends::Backend& backend);
Result<bool> is_on_cluster(const Transaction& transaction);

// Refused on one machine, saying that `what` ("configs") need Kubernetes.
Result<backends::Cluster*> cluster_for(const Read& read, std::string_view what);

struct ClusterView {
  bool present = false;
  std::optional<std::string> version;
  std::optional<std::string> trouble;  // while its API server does not answer
  std::vector<std::string> warnings;
  std::vector<std::string> device_classes;
  std::optional<std::string> default_image;
  std::vector<std::string> registries;
};
BOOST_DESCRIBE_STRUCT(ClusterView, (),
                      (present, version, trouble, warnings, device_classes, default_image,
                       registries))

Result<ClusterView> cluster_view(const Read& read);

}  // namespace tenure::platform
