#pragma once

// A project's claims on cards. One is bound while a workload of the kind `claim` runs for it, so it
// is admitted, charged, lent to and evicted by the same rules as any other work.

#include "platform/cluster/holdings.hpp"
#include "scheduler/request.hpp"

namespace tenure::platform {

struct NewClaim {
  std::string name;
  MilliGpu gpus;                    // a share of one card's SMs, or whole cards
  std::optional<Bytes> gpu_memory;  // a hard cap; elastic if left out
  std::optional<std::string> device_class;
  std::vector<std::string> models;
};
BOOST_DESCRIBE_STRUCT(NewClaim, (), (name, gpus, gpu_memory, device_class, models))

struct StoredClaim : NewClaim {
  static constexpr std::string_view noun = "claim";

  std::int64_t id = 0;
  std::string project;
  std::string created_by;
  Time created_at{};
};
BOOST_DESCRIBE_STRUCT(StoredClaim, (NewClaim), (id, project, created_by, created_at))

enum class ClaimState : std::uint8_t { pending, bound };
BOOST_DESCRIBE_ENUM(ClaimState, pending, bound)

struct ProjectClaim : StoredClaim {
  ClaimState state = ClaimState::pending;
  std::optional<WorkloadId> workload;  // that holds its card, or waits for one
  std::optional<std::string> node;     // this and the next, while it is bound
  std::vector<int> cards;
  std::vector<std::string> deployments;  // that have it in a slot
};
BOOST_DESCRIBE_STRUCT(ProjectClaim, (StoredClaim), (state, workload, node, cards, deployments))

Result<std::vector<ProjectClaim>> list_claims(const Transaction& transaction,
                                              const std::string& project);
Result<ProjectClaim> create_claim(const Write& write, const std::string& project,
                                  const NewClaim& wanted);
Result<ProjectClaim> delete_claim(const Write& write, const InProject& which);

// `request`, for the claim's card.
scheduler::Request asking_for(const NewClaim& claim, scheduler::Request request);

}  // namespace tenure::platform
