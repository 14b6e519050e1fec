#pragma once

#include <mutex>

#include "backends/cluster.hpp"
#include "backends/kubernetes/client.hpp"
#include "backends/reach.hpp"

namespace tenure::backends::kubernetes {

// Each project's namespace, with its NetworkPolicy and the site's pull secrets. Any thread may use
// it.
class Namespaces {
 public:
  Namespaces(const Client& client, const Settings& settings)
      : client_(client), settings_(settings) {}

  [[nodiscard]] std::string name_of(const std::string& project) const;

  // Gives its name. It calls the cluster only if something has changed, or it has not for a while.
  Result<std::string> ensure(const Tenant& tenant);
  // Has the next `ensure` call the cluster.
  void doubt(const std::string& project);

  Result<> permit(const std::vector<Passage>& passages);

  // Deletes those of projects that are no more, unless they are `in_use`.
  Result<> prune(const std::vector<Tenant>& tenants,
                 const std::function<bool(const std::string& space)>& in_use);

  // A pod's `imagePullSecrets`, in Tenure's own namespace or a project's.
  [[nodiscard]] Array pull_secrets(const std::string& space) const;

 private:
  struct Made {
    std::int64_t group_number = 0;
    Time at{};
  };

  [[nodiscard]] bool is_fresh(const Tenant& tenant) const;
  Result<> copy_pull_secrets(const std::string& space) const;
  Result<> apply_policy(const Tenant& tenant) const;

  const Client& client_;
  const Settings& settings_;
  std::mutex changing_;  // held while it calls the cluster, so that an older policy is never last
  std::vector<Passage> passages_;
  mutable std::mutex mutex_;
  std::map<std::string, Made> made_;  // by project
};

// Lets in the group's own work, Tenure's server and what `passages` allow. Lets out all but what
// goes to link-local addresses, where clouds serve credentials.
Object network_policy(const std::string& site, const std::string& space, std::int64_t group_number,
                      const std::vector<Passage>& passages);

}  // namespace tenure::backends::kubernetes
