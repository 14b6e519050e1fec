#pragma once

#include "backends/kubernetes/survey.hpp"
#include "backends/launch.hpp"
#include "backends/local/accounts.hpp"

namespace tenure::backends::kubernetes {

// The objects of an attempt that runs a command. Nothing here calls the cluster.
//
// An init container copies Tenure's kit into the pod, and the worker's container starts this
// program from there, which runs the command as it does in a sandbox on one machine. So an image
// needs nothing of Tenure's. All that may be secret is in a Secret, and none of it in the pod.
struct JobObjects {
  const Settings& settings;
  AttemptId id;
  const Launch& launch;
  Account account;
  std::string space;
  Array pull_secrets;  // the site's

  [[nodiscard]] Object secret(const std::string& token) const;
  [[nodiscard]] Object pod(int rank, const std::vector<Device>& devices) const;
};

std::string secret_name_of(AttemptId id);
std::string login_name_of(AttemptId id);
std::string pod_name_of(AttemptId id, int rank);  // and of its claim

}  // namespace tenure::backends::kubernetes
