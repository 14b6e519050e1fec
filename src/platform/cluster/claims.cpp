#include "platform/cluster/claims.hpp"

#include "platform/audit/audit.hpp"
#include "platform/cluster/admissions.hpp"
#include "platform/cluster/deployments.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/live.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

Result<ProjectClaim> shown(const Transaction& transaction, const StoredClaim& stored,
                           const std::vector<StoredDeployment>& deployments,
                           const std::vector<Admitted>& admitted) {
  ProjectClaim claim{stored};
  for (const StoredDeployment& deployment : deployments) {
    if (deployment.uses_claim(claim.name)) claim.deployments.push_back(deployment.name);
  }
  const Admitted* holder = holder_of(admitted, claim.id);
  if (holder == nullptr) return claim;
  claim.workload = holder->workload;
  if (holder->state == WorkloadState::waiting) return claim;
  claim.state = ClaimState::bound;
  const scheduler::Seat seat =
      TRY(record_of(transaction, holder->workload)).progress.placement.at(0);
  claim.node = seat.node;
  claim.cards = seat.gpus;
  return claim;
}

// Its pool and queue are chosen when it is deployed. As Spot work, it answers to no budget.
Result<> check_possible(const Write& write, const std::string& project, const NewClaim& claim) {
  if (!claim.gpus)
    return fail(Fault::invalid, "gpus is 0; ask for a share such as 0.3, or for cards");
  const scheduler::Scheduler& scheduler = write.live.scheduler();
  std::optional<Error> refusal;
  for (const scheduler::Pool& pool : scheduler.site().pools) {
    const scheduler::Request request = asking_for(claim, {.project = project,
                                                          .user = write.caller.name,
                                                          .pool = pool.name,
                                                          .tier = scheduler::Tier::spot});
    const Result<scheduler::Request> verdict = accepted(write, request);
    if (verdict) return {};
    if (!refusal) refusal = verdict.error();
  }
  return std::unexpected(refusal.value_or(Error{}));
}

}  // namespace

Result<std::vector<ProjectClaim>> list_claims(const Transaction& transaction,
                                              const std::string& project) {
  const auto deployments = TRY(all_in<StoredDeployment>(transaction, project));
  const std::vector<Admitted> admitted = TRY(all_admitted(transaction));
  std::vector<ProjectClaim> claims;
  for (const StoredClaim& stored : TRY(all_in<StoredClaim>(transaction, project))) {
    claims.push_back(TRY(shown(transaction, stored, deployments, admitted)));
  }
  return claims;
}

Result<ProjectClaim> create_claim(const Write& write, const std::string& project,
                                  const NewClaim& wanted) {
  TRY(cluster_for(write, "claims"));
  const InProject which{project, wanted.name};
  if (TRY(any_in<StoredClaim>(write, which))) {
    return fail(Fault::conflict, "project {} already has a claim {}", project, wanted.name);
  }
  const StoredClaim claim{wanted, TRY(id_for_new(write, StoredClaim::noun, which)), project,
                          write.caller.name, write.now};
  TRY(check_possible(write, project, wanted));
  TRY(write.db.execute("INSERT INTO claims (id, project, name, record) VALUES ($1, $2, $3, $4)",
                       {claim.id, project, claim.name, to_json_text(claim)}));
  TRY(audit(write, {"claim", which.text(), {}, to_json_text(claim)}));
  return ProjectClaim{claim};
}

Result<ProjectClaim> delete_claim(const Write& write, const InProject& which) {
  const StoredClaim stored = TRY(one_in<StoredClaim>(write, which));
  ProjectClaim claim = TRY(shown(write, stored, TRY(all_in<StoredDeployment>(write, which.project)),
                                 TRY(all_admitted(write))));
  if (!claim.deployments.empty()) {
    return fail(Fault::conflict, "claim {} cannot be deleted: it is used by deployment {}",
                claim.name, claim.deployments.front());
  }
  TRY(write.db.execute("DELETE FROM claims WHERE id = $1", {claim.id}));
  TRY(audit(write, {"claim", which.text(), to_json_text(stored)}));
  return claim;
}

scheduler::Request asking_for(const NewClaim& claim, scheduler::Request request) {
  request.kind = scheduler::Kind::claim;
  request.gpus = claim.gpus;
  request.gpu_memory = claim.gpu_memory.value_or(Bytes{});
  request.device_class = claim.device_class;
  request.models = claim.models;
  return request;
}

}  // namespace tenure::platform
