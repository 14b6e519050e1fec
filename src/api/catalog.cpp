// Pools, queues and plans.

#include "api/entries.hpp"
#include "api/subjects.hpp"
#include "site/site_file.hpp"

namespace tenure::api {
namespace {

namespace lists = platform::lists;

constexpr Permission read_pools{"pools.read"};
constexpr Permission manage_pools{"pools.manage"};
constexpr Permission read_queues{"queues.read"};
constexpr Permission manage_queues{"queues.manage"};
constexpr Permission read_plans{"plans.read"};
constexpr Permission manage_plans{"plans.manage"};

struct PoolPath {
  std::string pool;
};
BOOST_DESCRIBE_STRUCT(PoolPath, (), (pool))
using Pools = Entries<lists::pools, site::Pool, platform::EntryFilter, PoolPath, &PoolPath::pool>;

struct QueuePath {
  std::string queue;
};
BOOST_DESCRIBE_STRUCT(QueuePath, (), (queue))
using Queues =
    Entries<lists::queues, site::Queue, platform::EntryFilter, QueuePath, &QueuePath::queue>;

struct PlanPath {
  std::string plan;
};
BOOST_DESCRIBE_STRUCT(PlanPath, (), (plan))
using Plans = Entries<lists::plans, site::Plan, platform::EntryFilter, PlanPath, &PlanPath::plan>;

}  // namespace

Routes catalog_routes() {
  return {
      route({"GET", "/api/v1/pools", "listPools", read_pools, "Pools, oldest first"}, Pools::all),
      route({"POST", "/api/v1/pools", "createPool", manage_pools, "Add a pool", 201},
            Pools::create),
      route({"GET", "/api/v1/pools/{pool}", "getPool", read_pools, "One pool"}, Pools::one),
      route({"PATCH", "/api/v1/pools/{pool}", "updatePool", manage_pools, "Change a pool"},
            Pools::change),
      route({"DELETE", "/api/v1/pools/{pool}", "deletePool", manage_pools,
             "Delete a pool that nothing uses"},
            Pools::remove),
      route({"GET", "/api/v1/queues", "listQueues", read_queues, "Queues, oldest first"},
            Queues::all),
      route({"POST", "/api/v1/queues", "createQueue", manage_queues, "Add a queue", 201},
            Queues::create),
      route({"GET", "/api/v1/queues/{queue}", "getQueue", read_queues, "One queue"}, Queues::one),
      route({"PATCH", "/api/v1/queues/{queue}", "updateQueue", manage_queues, "Change a queue"},
            Queues::change),
      route({"DELETE", "/api/v1/queues/{queue}", "deleteQueue", manage_queues,
             "Delete a queue that nothing uses"},
            Queues::remove),
      route({"GET", "/api/v1/plans", "listPlans", read_plans, "Plans, oldest first"}, Plans::all),
      route({"POST", "/api/v1/plans", "createPlan", manage_plans, "Add a plan", 201},
            Plans::create),
      route({"GET", "/api/v1/plans/{plan}", "getPlan", read_plans, "One plan"}, Plans::one),
      route({"PATCH", "/api/v1/plans/{plan}", "updatePlan", manage_plans, "Change a plan"},
            Plans::change),
      route({"DELETE", "/api/v1/plans/{plan}", "deletePlan", manage_plans,
             "Delete a plan that nothing uses"},
            Plans::remove),
  };
}

}  // namespace tenure::api
