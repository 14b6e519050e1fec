#include "platform/cluster/gate.hpp"

#include <set>

#include "backends/backend.hpp"
#include "base/contains.hpp"
#include "platform/cluster/claims.hpp"
#include "platform/cluster/deployments.hpp"
#include "platform/live.hpp"
#include "platform/storage/mounts.hpp"
#include "platform/storage/table.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

using backends::ClaimId;
using backends::DeployedPod;
using Verb = GateStep::Verb;

constexpr Duration first_pause{15};
constexpr Duration longest_pause = std::chrono::minutes{30};
constexpr int code_of_no_run = 125;

Result<std::optional<StoredDeployment>> deployment_with(const Transaction& transaction,
                                                        std::int64_t id) {
  const auto found = TRY(query_records<StoredDeployment>(
      transaction, "SELECT record FROM deployments WHERE id = $1", {id}));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

using Uids = std::set<std::string>;
using Revisions = std::set<std::pair<std::int64_t, std::string>>;  // each with its deployment

// Those with a pod that could not run and is being taken away. Its failure is known only once it
// has gone, by when a successor could be running, and holding the claim for another round.
Result<Revisions> about_to_fail(const Transaction& transaction,
                                const std::vector<Admitted>& admitted, const Uids& staying) {
  Revisions failing;
  for (const Admitted& one : admitted) {
    if (one.uid.empty() || staying.contains(one.uid) || has_ended(one.state)) continue;
    if (TRY(find_workload(transaction, one.workload)).reason)
      failing.emplace(one.deployment, one.revision);
  }
  return failing;
}

class Gate {
 public:
  Gate(const std::vector<StoredDeployment>& deployments, std::vector<Admitted> admitted,
       const std::vector<DeployedPod>& pods, const Uids& staying, const Revisions& failing,
       Time now)
      : admitted_(std::move(admitted)), pods_(pods), staying_(staying) {
    for (const StoredDeployment& one : deployments) {
      const bool is_closed = one.retry_at > now || failing.contains({one.id, one.revision()});
      deployments_[one.id] = {!is_closed, one.terms(), one.revision()};
    }
    for (const Admitted& one : admitted_) {
      if (!one.uid.empty()) has_workload_.insert(one.uid);
    }
    for (const DeployedPod& pod : pods) {
      if (pod.gated && !pod.is_outdated) gated_.insert(pod.uid);
      if (pod.claim && !pod.gated) used_claims_.insert(*pod.claim);
      if (pod.claim && (!pod.gated || is_open(pod))) wanted_claims_.insert(*pod.claim);
    }
  }

  [[nodiscard]] std::vector<GateStep> steps() const {
    std::vector<GateStep> steps;
    for (const Admitted& one : admitted_) {
      if (has_ended(one.state)) steps.push_back({Verb::heed_end, one});
    }
    // An end may close its deployment.
    if (!steps.empty()) return steps;
    for (const Admitted& one : admitted_) {
      if (one.state == WorkloadState::stopping) continue;
      if (is_needless(one)) {
        steps.push_back({Verb::cancel, one});
      } else if (one.pod.empty() && one.state == WorkloadState::running &&
                 !used_claims_.contains(one.claim.value_or(0))) {
        steps.push_back({Verb::free, one});
      }
    }
    std::set<ClaimId> asked;
    for (const DeployedPod& pod : pods_) {
      if (!pod.gated || !may_enter(pod) || has_workload_.contains(pod.uid)) continue;
      if (!pod.claim || is_bound(*pod.claim)) {
        steps.push_back({Verb::admit, {}, pod});
      } else if (holder_of(admitted_, *pod.claim) == nullptr && asked.insert(*pod.claim).second) {
        steps.push_back({Verb::hold, {}, pod});
      }
    }
    return steps;
  }

 private:
  struct Standing {
    bool is_open = false;
    std::string terms;
    std::string revision;
  };

  [[nodiscard]] bool is_open(const DeployedPod& pod) const {
    return deployments_.contains(pod.deployment) && deployments_.at(pod.deployment).is_open;
  }

  // Only the present revision has been checked, and an older one's pod may mount other volumes.
  [[nodiscard]] bool may_enter(const DeployedPod& pod) const {
    return is_open(pod) && !pod.is_outdated &&
           pod.revision == deployments_.at(pod.deployment).revision;
  }

  [[nodiscard]] bool is_bound(ClaimId claim) const {
    const Admitted* holder = holder_of(admitted_, claim);
    return holder != nullptr && holder->state == WorkloadState::running;
  }

  [[nodiscard]] bool is_needless(const Admitted& one) const {
    const auto found = deployments_.find(one.deployment);
    if (one.pod.empty()) {
      // A claim is asked for afresh on new terms, and while it waits also for pods of a new size.
      const bool is_stale =
          found != deployments_.end() &&
          (one.terms != found->second.terms ||
           (one.state == WorkloadState::waiting && one.revision != found->second.revision));
      return is_stale || !wanted_claims_.contains(one.claim.value_or(0));
    }
    if (found == deployments_.end()) return true;
    // It was let in as the successor of one whose failure was not known yet. That one must be left
    // to fail.
    if (!found->second.is_open && one.state < WorkloadState::running && staying_.contains(one.uid))
      return true;
    // One that waits is pinned to where its claim was.
    return one.state == WorkloadState::waiting &&
           (!gated_.contains(one.uid) || (one.claim && !is_bound(*one.claim)));
  }

  const std::vector<Admitted> admitted_;
  const std::vector<DeployedPod>& pods_;
  const Uids& staying_;
  std::map<std::int64_t, Standing> deployments_;
  Uids has_workload_;
  Uids gated_;
  std::set<ClaimId> wanted_claims_;
  std::set<ClaimId> used_claims_;
};

Result<> heed_end(const Write& write, const Admitted& ended) {
  TRY(forget_admission(write, ended.workload));
  write.live.news().note("workloads");
  // What an earlier revision's pod died of says nothing about this one.
  const std::optional<StoredDeployment> deployment = TRY(deployment_with(write, ended.deployment));
  if (!deployment || deployment->revision() != ended.revision) return {};
  const Workload workload = TRY(find_workload(write, ended.workload));
  // A pod that merely exits with an error has its controller's own pauses.
  if (workload.state != WorkloadState::failed || workload.exit_code != code_of_no_run) return {};
  return set_back(
      write, ended.deployment,
      fmt::format("Workload {} failed. {}", workload.id.value, workload.reason.value_or("")));
}

// Puts a pod on its claim's node, and in the holder's room if that is free.
Result<> join_holder(const Write& write, ClaimId claim, scheduler::Request& request,
                     Admission& admission) {
  const std::vector<Admitted> admitted = TRY(all_admitted(write));
  const Admitted* holder = holder_of(admitted, claim);
  const auto held =
      holder != nullptr ? write.live.scheduler().find(holder->workload) : std::nullopt;
  if (!held || held->progress.placement.empty()) return fail(Fault::conflict, "its claim has gone");
  request.pool = held->request.pool;
  request.node = held->progress.placement.front().node;
  const auto has_seat = [&](const Admitted& one) {
    return one.claim == claim && one.is_seated && !has_ended(one.state);
  };
  admission.is_seated = std::ranges::none_of(admitted, has_seat);
  if (admission.is_seated) {
    request.cpus -= std::min(request.cpus, held->request.cpus);
    request.memory -= std::min(request.memory, held->request.memory);
  }
  return {};
}

Result<> let_in(const Write& write, const DeployedPod& pod, bool for_claim) {
  const std::optional<StoredDeployment> deployment = TRY(deployment_with(write, pod.deployment));
  if (!deployment || deployment->retry_at > write.now || deployment->revision() != pod.revision)
    return {};
  TRY(submitter_in(write, deployment->user, {.project = deployment->project}));
  Submission submission{.name = pod.name};
  submission.volumes.emplace();
  for (const auto& [name, writes] : deployment->volumes)
    TRY(check_mount(write, *deployment, name, writes));
  for (const VolumeRecord& volume : TRY(volumes_in(write, deployment->project))) {
    const auto named = deployment->volumes.find(volume.name);
    if (for_claim || named == deployment->volumes.end() || !volume.disk) continue;
    if (contains(pod.volumes, volume.disk->name))
      submission.volumes->push_back({volume.name, !named->second});
  }
  scheduler::Request request = deployment->request();
  request.cpus = pod.cpus;
  request.memory = pod.memory;
  for (const std::string& disk : pod.volumes) {
    if (auto node = write.backend.cluster()->node_of(disk)) request.node = std::move(node);
  }
  Admission admission{.deployment = pod.deployment,
                      .claim = pod.claim,
                      .terms = deployment->terms(),
                      .revision = pod.revision};
  if (for_claim) {
    const auto claims = TRY(query_records<StoredClaim>(
        write, "SELECT record FROM claims WHERE id = $1 AND project = $2",
        {pod.claim.value_or(0), deployment->project}));
    if (claims.empty()) return fail(Fault::refused, "the claim of pod {} was deleted", pod.name);
    request = asking_for(claims.front(), std::move(request));
    submission.name = claims.front().name;
  } else {
    admission.pod = pod.name;
    admission.uid = pod.uid;
    submission.image = pod.image;
    if (pod.claim) TRY(join_holder(write, *pod.claim, request, admission));
  }
  const WorkloadId id = TRY(insert_workload(write, submission));
  TRY(reserve_storage(write, id, request, submission));
  TRY(save_admission(write, id, admission));
  if (deployment->trouble) {
    StoredDeployment going_on = *deployment;
    going_on.trouble.reset();
    TRY(save_deployment(write, going_on));
  }
  return offer(write, id, request);
}

bool is_on_open_node(const scheduler::Scheduler& scheduler, WorkloadId id) {
  const std::optional<scheduler::Workload> workload = scheduler.find(id);
  if (!workload || workload->progress.placement.empty()) return true;
  return scheduler.condition(workload->progress.placement.front().node)
      .value_or(scheduler::Condition{})
      .takes_work();
}

}  // namespace

Result<std::vector<GateStep>> gate_steps(const Transaction& transaction,
                                         const std::vector<DeployedPod>& pods) {
  std::vector<Admitted> admitted = TRY(all_admitted(transaction));
  Uids staying;
  for (const DeployedPod& pod : pods) staying.insert(pod.uid);
  const Revisions failing = TRY(about_to_fail(transaction, admitted, staying));
  return Gate(TRY(all_deployments(transaction)), std::move(admitted), pods, staying, failing,
              transaction.now)
      .steps();
}

Result<> take_gate_step(const Write& write, const GateStep& step) {
  switch (step.verb) {
    case Verb::heed_end: return heed_end(write, step.workload);
    case Verb::hold:
    case Verb::admit: return let_in(write, step.pod, step.verb == Verb::hold);
    case Verb::free:
      if (is_on_open_node(write.live.scheduler(), step.workload.workload)) return {};
      break;
    case Verb::cancel: break;
  }
  // The scheduler refuses only work that is gone.
  std::ignore = write.live.scheduler().cancel(step.workload.workload);
  return {};
}

Result<> set_back(const Write& write, std::int64_t deployment, const std::string& why) {
  std::optional<StoredDeployment> stored = TRY(deployment_with(write, deployment));
  if (!stored || stored->retry_at > write.now) return {};
  if (stored->retry_at < write.now - longest_pause) stored->setbacks = 0;
  const int doublings = std::min(stored->setbacks++, 10);
  stored->retry_at = write.now + std::min(first_pause * (1 << doublings), longest_pause);
  stored->trouble = why;
  write.live.news().note("deployments");
  return save_deployment(write, *stored);
}

}  // namespace tenure::platform
