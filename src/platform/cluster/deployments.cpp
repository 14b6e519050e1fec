#include "platform/cluster/deployments.hpp"

#include "backends/backend.hpp"
#include "base/text.hpp"
#include "platform/audit/audit.hpp"
#include "platform/cluster/admissions.hpp"
#include "platform/cluster/claims.hpp"
#include "platform/cluster/configs.hpp"
#include "platform/cluster/images.hpp"
#include "platform/identity/users.hpp"
#include "platform/site/applied.hpp"
#include "platform/storage/mounts.hpp"
#include "platform/storage/table.hpp"

namespace tenure::platform {
namespace {

Deployment shown(const Read& read, const StoredDeployment& stored,
                 const std::vector<Admitted>& admitted) {
  Deployment deployment{stored};
  const backends::Cluster* cluster = read.backend.cluster();
  if (cluster == nullptr) return deployment;
  deployment.namespace_ = cluster->namespace_of(stored.project);
  if (auto trouble = cluster->trouble_of(stored.id)) deployment.trouble = std::move(trouble);
  if (deployment.retry_at <= read.now) deployment.retry_at.reset();
  for (const backends::DeployedPod& pod :
       cluster->deployed_pods().value_or(std::vector<backends::DeployedPod>{})) {
    if (pod.deployment != stored.id) continue;
    DeploymentPod& one = deployment.pods.emplace_back(pod.name);
    if (const Admitted* its = admitted_for(admitted, pod.uid)) {
      one.workload = its->workload;
      one.state = its->state;
    }
  }
  return deployment;
}

// A store that fails is an error, and anything else leaves the text empty.
Result<std::string> unless_gone(Result<std::string> text) {
  return text || text.error().fault >= Fault::unavailable ? text : "";
}

}  // namespace

bool StoredDeployment::uses_claim(const std::string& claim) const {
  return std::ranges::any_of(claims, [&](const auto& slot) { return slot.second == claim; });
}

scheduler::Request StoredDeployment::request() const {
  return {.project = project,
          .user = user,
          .pool = pool.value_or(""),
          .queue = queue.value_or(""),
          .kind = scheduler::Kind::pod,
          .protected_ = protected_};
}

std::string StoredDeployment::terms() const {
  return fmt::format("{}/{}/{}/{}", user, pool.value_or(""), queue.value_or(""),
                     protected_.value_or(true));
}

std::string StoredDeployment::revision() const {
  return user + to_json_text<DeploymentTerms>(*this);
}

Result<std::vector<Deployment>> list_deployments(const Read& read, const std::string& project) {
  const std::vector<Admitted> admitted = TRY(all_admitted(read));
  std::vector<Deployment> deployments;
  for (const StoredDeployment& stored : TRY(all_in<StoredDeployment>(read, project))) {
    deployments.push_back(shown(read, stored, admitted));
  }
  return deployments;
}

Result<Deployment> find_deployment(const Read& read, const InProject& which) {
  return shown(read, TRY(one_in<StoredDeployment>(read, which)), TRY(all_admitted(read)));
}

Result<Deployment> delete_deployment(const Write& write, const InProject& which) {
  Deployment deployment = TRY(find_deployment(write, which));
  TRY(write.db.execute("DELETE FROM deployments WHERE id = $1", {deployment.id}));
  TRY(audit(write, {"deployment", which.text(), to_json_text<DeploymentTerms>(deployment)}));
  return deployment;
}

Result<std::vector<StoredDeployment>> all_deployments(const Transaction& transaction) {
  return query_records<StoredDeployment>(transaction, "SELECT record FROM deployments ORDER BY id");
}

Result<> save_deployment(const Transaction& transaction, const StoredDeployment& deployment) {
  return transaction.db.execute(
      "INSERT INTO deployments (id, project, name, user_name, record) VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (id) DO UPDATE SET user_name = excluded.user_name, record = excluded.record",
      {deployment.id, deployment.project, deployment.name, deployment.user,
       to_json_text(deployment)});
}

Result<backends::Deployed> for_cluster(const Transaction& transaction,
                                       const StoredDeployment& deployment) {
  const std::string& project = deployment.project;
  const std::string group = TRY(group_of(transaction, project));
  const std::int64_t number = TRY(group_number(transaction, group));
  const Config config = TRY(one_in<Config>(transaction, {project, deployment.config}));
  backends::Deployed deployed{
      .id = deployment.id,
      .tenant = {project, number},
      .config = TRY(unless_gone(text_of(transaction, config, deployment.version.value_or("")))),
      .identity = {TRY(unix_account_of(transaction, deployment.user)), number},
      .terms = deployment.terms(),
      .revision = deployment.revision()};
  for (const auto& [slot, name] : deployment.claims) {
    deployed.claims[slot] = TRY(one_in<StoredClaim>(transaction, {project, name})).id;
  }
  for (const VolumeRecord& volume : TRY(volumes_in(transaction, project))) {
    if (!volume.disk || !deployment.volumes.contains(volume.name)) continue;
    deployed.volumes[volume.name] = *volume.disk;
  }
  if (deployment.pull_secret) {
    deployed.registry_login = TRY(unless_gone(
        registry_login(transaction, deployment.user, project, group, *deployment.pull_secret)));
  }
  return deployed;
}

Result<> check_mount(const Transaction& transaction, const StoredDeployment& deployment,
                     const std::string& volume, bool writes) {
  const auto mounts = TRY(mountable(transaction, deployment.user, deployment.project));
  const auto found = std::ranges::find(mounts, volume, &MountedVolume::name);
  if (found == mounts.end()) {
    return fail(Fault::refused, "{} has no access to a volume {} in project {}", deployment.user,
                in_quotes(volume), deployment.project);
  }
  if (!writes) return {};
  if (is_full(TRY(find_volume(transaction, found->id)))) {
    return fail(
        Fault::refused,
        "the volume {} is full. Delete files, have it resized, or mount it with readOnly: true",
        volume);
  }
  if (found->access == Level::write) return {};
  return fail(Fault::refused, "{} may only read the volume {}; mount it with readOnly: true",
              deployment.user, volume);
}

}  // namespace tenure::platform
