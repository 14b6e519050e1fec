#pragma once

// What a workload is given: its volumes, its secrets and the host's folders.

#include <set>

#include "platform/context.hpp"
#include "platform/storage/of_workload.hpp"
#include "scheduler/records.hpp"

namespace tenure::backends {
struct Disk;
struct Launch;
}  // namespace tenure::backends

namespace tenure::platform {

struct Surroundings;

// Refuses work that names a volume or secret which its user cannot have.
Result<> check_storage(const Transaction& transaction, const scheduler::Request& request,
                       const Surroundings& asked);

// The same, for work that is about to wait. The volumes that it names are then in use.
Result<> reserve_storage(const Transaction& transaction, WorkloadId id,
                         const scheduler::Request& request, const Surroundings& asked);

// Settles what a new attempt mounts, by its user's access as of now.
Result<> choose_mounts(const Transaction& transaction, const scheduler::Workload& workload);

// One that fails to start, for this reason.
backends::Launch refused_launch(const Error& why);

// Adds what was settled to a launch, or else its `refusal`.
Result<> equip(const Transaction& transaction, const scheduler::Workload& workload,
               const Surroundings& asked, backends::Launch& launch);

// The project's volumes that the user's running work may have, and how.
Result<std::vector<MountedVolume>> mountable(const Transaction& transaction,
                                             const std::string& user, const std::string& project);

// Of the volumes that work names, those that are on one node of a cluster.
Result<std::vector<backends::Disk>> one_node_disks(const Transaction& transaction,
                                                   const std::string& project,
                                                   const Surroundings& asked);

Result<std::vector<MountedVolume>> mounts_of(const Transaction& transaction, WorkloadId id);

// The running workloads that have more of the volumes or of the host than they now may.
Result<std::set<WorkloadId>> overreaching(const Transaction& transaction);

}  // namespace tenure::platform
