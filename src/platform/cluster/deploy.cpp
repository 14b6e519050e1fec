// The checks that a deployment passes before it is stored.

#include "backends/kubernetes/configs/manifest.hpp"
#include "base/contains.hpp"
#include "base/text.hpp"
#include "platform/audit/audit.hpp"
#include "platform/cluster/claims.hpp"
#include "platform/cluster/configs.hpp"
#include "platform/cluster/deployments.hpp"
#include "platform/cluster/images.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/identity/steps.hpp"
#include "platform/live.hpp"
#include "platform/workloads/actions.hpp"
#include "site/images.hpp"

namespace tenure::platform {
namespace {

using backends::kubernetes::Manifest;
using backends::kubernetes::Mention;

Result<> at_line(const Mention& mention, Result<> verdict) {
  if (!verdict && verdict.error().fault < Fault::unavailable) {
    verdict.error().message.insert(0, fmt::format("line {}: ", mention.line));
  }
  return verdict;
}

Result<> check_slots(const StoredDeployment& deployment, const Manifest& manifest) {
  std::vector<std::string> slots;
  slots.reserve(manifest.slots.size());
  for (const Mention& slot : manifest.slots) slots.push_back(slot.name);
  for (const auto& [slot, claim] : deployment.claims) {
    if (claim.contains(',') || slot.find_first_of("[/:") != std::string::npos) {
      return fail(Fault::invalid, "{}", backends::kubernetes::one_claim_for_all);
    }
    if (!contains(slots, slot))
      return fail(Fault::invalid, "{}", unknown_name("slot", slot, slots));
  }
  for (const Mention& slot : manifest.slots) {
    if (deployment.claims.contains(slot.name)) continue;
    return at_line(slot, fail(Fault::invalid,
                              "the slot {0} has no claim. Give it one of the project's, as in "
                              "--claim {0}=NAME",
                              slot.name));
  }
  return {};
}

// They share a namespace, in which one would overwrite the other's.
Result<> check_objects_are_free(const Transaction& transaction,
                                const StoredDeployment& deployment) {
  for (const auto& other : TRY(all_in<StoredDeployment>(transaction, deployment.project))) {
    const auto taken = std::ranges::find_first_of(deployment.objects, other.objects);
    if (other.name == deployment.name || taken == deployment.objects.end()) continue;
    return fail(Fault::conflict,
                "deployment {} already has {}; change that one, or use another name", other.name,
                *taken);
  }
  return {};
}

Result<> check_could_start(const Write& write, const StoredDeployment& deployment) {
  TRY(submitter_in(write, deployment.user, {.project = deployment.project}));
  TRY(accepted(write, deployment.request()));
  for (const auto& [slot, name] : deployment.claims) {
    const StoredClaim claim = TRY(one_in<StoredClaim>(write, {deployment.project, name}));
    const auto verdict = accepted(write, asking_for(claim, deployment.request()));
    if (!verdict) return fail(verdict.error().fault, "claim {}: {}", name, verdict.error().message);
  }
  return {};
}

// A new one has the id 0.
Result<StoredDeployment> checked(const Write& write, const InProject& which,
                                 const DeploymentTerms& terms) {
  const backends::Cluster* cluster = TRY(cluster_for(write, "deployments"));
  const Config config = TRY(one_in<Config>(write, {which.project, terms.config}));
  const Revision revision = TRY(revision_of(config, terms.version.value_or("latest")));
  const Manifest manifest = TRY(backends::kubernetes::read_manifest(
      TRY(text_of(write, config, revision.version)), cluster->namespace_of(which.project)));
  StoredDeployment deployment{
      {terms, 0, which.name, which.project, write.caller.name, write.now, revision.objects}};
  deployment.version = revision.version;

  TRY(check_slots(deployment, manifest));
  const site::Images images = TRY(image_settings(write));
  for (const Mention& image : manifest.images)
    TRY(at_line(image, site::check_image(images, image.name)));
  for (const Mention& volume : manifest.volumes) {
    TRY(at_line(volume, check_mount(write, deployment, volume.name, volume.writes)));
    deployment.volumes[volume.name] = volume.writes;
  }
  if (terms.pull_secret) {
    TRY(registry_login(write, deployment.user, which.project, TRY(group_of(write, which.project)),
                       *terms.pull_secret));
  }
  TRY(check_objects_are_free(write, deployment));
  TRY(check_could_start(write, deployment));

  if (const auto old = TRY(any_in<StoredDeployment>(write, which))) {
    deployment.id = old->id;
    const bool is_same =
        to_json_text<DeploymentTerms>(*old) == to_json_text<DeploymentTerms>(deployment);
    deployment.previous = is_same ? old->previous : std::optional<DeploymentTerms>(*old);
  }
  return deployment;
}

}  // namespace

Result<Deployment> deploy(const Steps& steps, const InProject& which,
                          const DeploymentTerms& terms) {
  backends::Cluster* cluster = nullptr;
  DeploymentTerms tried;
  const auto trial = TRY(
      write_step<backends::Deployed>(steps, [&](const Write& write) -> Result<backends::Deployed> {
        const StoredDeployment deployment = TRY(checked(write, which, terms));
        cluster = TRY(cluster_for(write, "deployments"));
        tried = deployment;
        return for_cluster(write, deployment);
      }));
  TRY(cluster->try_out(trial));
  return write_step<Deployment>(steps, [&](const Write& write) -> Result<Deployment> {
    StoredDeployment deployment = TRY(checked(write, which, tried));
    std::optional<std::string> before;
    if (deployment.id == 0) {
      deployment.id = TRY(id_for_new(write, StoredDeployment::noun, which));
    } else {
      before = to_json_text<DeploymentTerms>(TRY(one_in<StoredDeployment>(write, which)));
    }
    TRY(save_deployment(write, deployment));
    TRY(audit(write,
              {"deployment", which.text(), before, to_json_text<DeploymentFacts>(deployment)}));
    return find_deployment(write, which);
  });
}

Result<Deployment> roll_deployment_back(const Steps& steps, const InProject& which) {
  const auto deployment = TRY(read_step<StoredDeployment>(
      steps, [&](const Read& read) { return one_in<StoredDeployment>(read, which); }));
  if (deployment.previous) return deploy(steps, which, *deployment.previous);
  return fail(Fault::conflict,
              "deployment {} has never been changed, so it has nothing to go back to", which.name);
}

}  // namespace tenure::platform
