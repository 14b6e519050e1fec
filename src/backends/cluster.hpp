#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/launch.hpp"
#include "base/result.hpp"

// What only a Kubernetes cluster can do.
namespace tenure::backends {

struct Tenant {
  std::string project;
  std::int64_t group_number = 1;
};

struct QueueTerms {
  std::string name;
  int priority = 0;
  bool preemptible = false;
  std::optional<MilliGpu> deserved;
};

// A version of a config, as someone has deployed it.
struct Deployed {
  std::int64_t id = 0;
  Tenant tenant;
  std::string config;                     // text that `read_manifest` accepts
  std::map<std::string, ClaimId> claims;  // by slot
  Identity identity;
  std::map<std::string, Disk> volumes;  // by the name that the config uses
  std::string registry_login;           // as in `Launch`
  std::string terms;                    // pods are made afresh when this changes
  std::string revision;                 // differs if anything does that its deployer chose
};

// All that should exist in the cluster, apart from attempts.
struct Arrangement {
  std::vector<Tenant> tenants;
  std::vector<QueueTerms> queues;
  std::vector<Deployed> deployments;
};

// One that has not ended, and is not being deleted.
struct DeployedPod : GatedPod {
  std::int64_t deployment = 0;
  std::optional<ClaimId> claim;
  bool gated = false;
  MilliCpu cpus;
  Bytes memory;
  std::string image;
  std::vector<std::string> volumes;  // the names of the disks that it mounts
  std::string pattern;               // the digest of the template that it was made from
  std::string revision;              // of its deployment, as the cluster last had that arranged
  bool is_outdated = false;          // that revision has no such template
};

struct ClusterStatus {
  std::string version;
  std::optional<std::string> trouble;  // while the API server does not answer
};

// Every method may be called from any thread. Only `try_out` waits for the cluster.
class Cluster {
 public:
  virtual ~Cluster() = default;

  [[nodiscard]] virtual ClusterStatus status() const = 0;
  [[nodiscard]] virtual std::string namespace_of(const std::string& project) const = 0;

  // Makes the cluster match, soon, and keeps it so. Nothing is removed before the first call.
  virtual void arrange(Arrangement arrangement) = 0;

  // Has the API server judge each object, and stores none. A refusal gives the config's line.
  [[nodiscard]] virtual Result<> try_out(const Deployed& deployment) = 0;

  // Why a deployment's objects are not all there, if they are not.
  [[nodiscard]] virtual std::optional<std::string> trouble_of(std::int64_t deployment) const = 0;

  // Oldest first. None until the cluster has been heard from.
  [[nodiscard]] virtual std::optional<std::vector<DeployedPod>> deployed_pods() const = 0;

  // The node of a disk that is on one, once it has been used.
  [[nodiscard]] virtual std::optional<std::string> node_of(const std::string& disk) const = 0;
};

}  // namespace tenure::backends
