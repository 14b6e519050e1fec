#include "backends/kubernetes/device_claims.hpp"
#include "backends/kubernetes/job_objects.hpp"
#include "backends/kubernetes/pod_parts.hpp"
#include "backends/kubernetes/run.hpp"
#include "backends/local/local.hpp"
#include "backends/outcomes.hpp"

namespace tenure::backends::kubernetes {
namespace {

Result<> settle(Run& run, Outcome outcome) {
  run.notes.verdict = std::move(outcome);
  return {};
}

Object claim_for(const Means& means, const Run& run, const std::string& name, const Worker& worker,
                 const std::vector<Device>& devices) {
  Object claim = new_object(kinds::device_claim, means.settings.namespace_, run.notes.space, name,
                            {{labels::attempt, attempt_label(run.id)}});
  claim["spec"] = claim_spec(worker, devices);
  return claim;
}

// One patch lifts the gate and pins the pod, so that it is never free to go elsewhere.
Result<> admit(const Means& means, Run& run, const GatedPod& gated, const Worker& worker) {
  const std::string path = kinds::pod.path(run.notes.space, gated.name);
  const Result<Json> pod = means.client.get(path);
  if (!pod && pod.error().fault != Fault::not_found) return std::unexpected(pod.error());
  if (pod && label_of(*pod, labels::attempt) == attempt_label(run.id)) return {};
  if (!pod || text_at(*pod, "/metadata/uid") != gated.uid ||
      items_at(*pod, "/spec/schedulingGates").empty()) {
    return settle(run, without_code(Ending::withdrawn, "Its pod was deleted."));
  }
  const Object metadata{{"resourceVersion", at(*pod, "/metadata/resourceVersion")},
                        {"labels", Object{{labels::attempt, attempt_label(run.id)}}}};
  const Object spec{{"schedulingGates", nullptr}, {"affinity", pinned_to(worker.node)}};
  return means.client.patch(path, Object{{"metadata", metadata}, {"spec", spec}});
}

Result<> hold_claim(const Means& means, Run& run, ClaimId claim, const Worker& worker,
                    const std::vector<Device>& devices) {
  if (devices.empty() || devices.front().key.empty()) {
    return fail(Fault::invalid, "a claim needs a DRA driver, and node {} has none", worker.node);
  }
  const Result<> made = means.client.create(
      kinds::device_claim, claim_for(means, run, claim_name_of(claim), worker, devices));
  if (made || made.error().fault != Fault::conflict) return made;
  return fail(Fault::unavailable, "its last pods have not gone yet");
}

Result<> provide_disks(const Means& means, Run& run, const Launch& launch) {
  const std::string& node = launch.workers.front().node;
  const Disk work = work_disk(means.settings, launch.identity.group_number);
  Result<> outcome = launch.pod ? Result<>{} : means.volumes.provide(work, run.notes.space, node);
  // All are asked for at once, so that they are made side by side.
  for (const Mount& mount : launch.mounts) {
    const Result<> provided = means.volumes.provide(mount.disk, run.notes.space, node);
    if (!provided && (outcome || provided.error().fault != Fault::unavailable)) {
      outcome = fail(provided.error().fault, "{}: {}", mount.path, provided.error().message);
    }
    const std::string its_node = means.volumes.node_of(mount.disk.name).value_or("");
    const auto is_elsewhere = [&](const Worker& worker) { return worker.node != its_node; };
    if (its_node.empty() || std::ranges::none_of(launch.workers, is_elsewhere)) continue;
    Outcome misplaced =
        without_code(Ending::lost, fmt::format("{} is on node {}.", mount.path, its_node));
    misplaced.belongs_on = its_node;
    return settle(run, std::move(misplaced));
  }
  return outcome;
}

Result<> make_pods(const Means& means, Run& run, const Launch& launch,
                   const std::vector<std::vector<Device>>& devices) {
  const Result<Account> account = account_named(launch.identity, first_work_uid);
  if (!account) return settle(run, without_code(Ending::failed_to_start, account.error().message));
  TRY(provide_disks(means, run, launch));
  if (run.notes.verdict) return {};

  const std::string& space = run.notes.space;
  const JobObjects objects{means.settings, run.id, launch,
                           *account,       space,  means.namespaces.pull_secrets(space)};
  const Client& client = means.client;
  TRY(client.ensure(kinds::secret, objects.secret(means.doors.token_of(attempt_label(run.id)))));
  if (!launch.registry_login.empty()) {
    TRY(client.ensure(kinds::secret, login_secret(means.settings.namespace_, space,
                                                  login_name_of(run.id), launch.registry_login)));
  }
  for (int rank = 0; rank < std::ssize(launch.workers); ++rank) {
    if (run.pods.contains(rank)) continue;
    const std::vector<Device>& own = devices[rank];
    if (!own.empty() && !own.front().key.empty()) {
      TRY(client.ensure(kinds::device_claim, claim_for(means, run, pod_name_of(run.id, rank),
                                                       launch.workers[rank], own)));
    }
    TRY(client.ensure(kinds::pod, objects.pod(rank, own)));
  }
  return {};
}

}  // namespace

Result<> launch(const Means& means, Run& run, const Attempt& attempt) {
  const Launch& launch = *attempt.launch;
  std::vector<std::vector<Device>> devices;
  for (const Worker& worker : launch.workers) {
    auto found = devices_of(worker, means.census.host(worker.node));
    if (!found) return settle(run, without_code(Ending::lost, found.error().message));
    devices.push_back(*std::move(found));
  }
  TRY(means.namespaces.ensure({launch.project, launch.identity.group_number}));
  const Worker& first = launch.workers.front();
  if (launch.pod) {
    TRY(provide_disks(means, run, launch));
    return run.notes.verdict ? Result<>{} : admit(means, run, *launch.pod, first);
  }
  if (launch.claim) return hold_claim(means, run, *launch.claim, first, devices.front());
  return make_pods(means, run, launch, devices);
}

}  // namespace tenure::backends::kubernetes
