#pragma once

// A version of a config, running in its project.

#include <map>

#include "backends/cluster.hpp"
#include "platform/cluster/holdings.hpp"
#include "platform/workloads/workload.hpp"

namespace tenure::platform {

// What whoever deploys chooses.
struct DeploymentTerms {
  std::string config;
  std::optional<std::string> version;         // the newest, if left out
  std::map<std::string, std::string> claims;  // by slot
  std::optional<std::string> pool;
  std::optional<std::string> queue;
  std::optional<bool> protected_;  // true, if left out
  std::optional<std::string> pull_secret;
};
BOOST_DESCRIBE_STRUCT(DeploymentTerms, (),
                      (config, version, claims, pool, queue, protected_, pull_secret))

struct DeploymentFacts : DeploymentTerms {
  std::int64_t id = 0;
  std::string name;
  std::string project;
  std::string user;  // who deployed it last, and whom its pods run as
  Time deployed_at{};
  std::vector<std::string> objects;
  std::optional<DeploymentTerms> previous;  // what a rollback goes to
  std::optional<std::string> trouble;       // why its pods are not let in, or not there
  std::optional<Time> retry_at;             // no pod is let in before this
};
BOOST_DESCRIBE_STRUCT(DeploymentFacts, (DeploymentTerms),
                      (id, name, project, user, deployed_at, objects, previous, trouble, retry_at))

struct StoredDeployment : DeploymentFacts {
  static constexpr std::string_view noun = "deployment";

  std::map<std::string, bool> volumes;  // by name, with whether it writes to each
  int setbacks = 0;                     // in a row

  [[nodiscard]] bool uses_claim(const std::string& claim) const;
  // For each of its pods and claims, which add their own size.
  [[nodiscard]] scheduler::Request request() const;
  // These differ once it has been deployed again: to run as another user or in another place, and
  // with any change at all.
  [[nodiscard]] std::string terms() const;
  [[nodiscard]] std::string revision() const;
};
BOOST_DESCRIBE_STRUCT(StoredDeployment, (DeploymentFacts), (volumes, setbacks))

struct DeploymentPod {
  std::string name;
  std::optional<WorkloadId> workload;  // none while it waits for its claim, or for `retry_at`
  WorkloadState state = WorkloadState::waiting;
};
BOOST_DESCRIBE_STRUCT(DeploymentPod, (), (name, workload, state))

struct Deployment : DeploymentFacts {
  std::string namespace_;
  std::vector<DeploymentPod> pods;  // those that have not ended
};
BOOST_DESCRIBE_STRUCT(Deployment, (DeploymentFacts), (namespace_, pods))

Result<std::vector<Deployment>> list_deployments(const Read& read, const std::string& project);
Result<Deployment> find_deployment(const Read& read, const InProject& which);

// Makes or changes it. Nothing is stored unless Tenure and the API server accept all of it.
Result<Deployment> deploy(const Steps& steps, const InProject& which, const DeploymentTerms& terms);
Result<Deployment> roll_deployment_back(const Steps& steps, const InProject& which);
Result<Deployment> delete_deployment(const Write& write, const InProject& which);

Result<std::vector<StoredDeployment>> all_deployments(const Transaction& transaction);
Result<> save_deployment(const Transaction& transaction, const StoredDeployment& deployment);

// What the cluster needs of it. What has gone since is left out, which the cluster then reports.
Result<backends::Deployed> for_cluster(const Transaction& transaction,
                                       const StoredDeployment& deployment);

// Refuses it unless its user may mount the volume in that way now.
Result<> check_mount(const Transaction& transaction, const StoredDeployment& deployment,
                     const std::string& volume, bool writes);

}  // namespace tenure::platform
