#include "api/subjects.hpp"

#include <array>

namespace tenure::api {
namespace {

constexpr std::array subjects{
    audit_routes,   catalog_routes,  event_routes,        offer_routes,    permission_routes,
    health_routes,  loan_routes,     log_routes,          member_routes,   node_routes,
    openapi_routes, policy_routes,   request_routes,      sign_in_routes,  site_routes,
    tenancy_routes, user_routes,     view_routes,         workload_routes, workspace_routes,
    service_routes, file_routes,     secret_routes,       volume_routes,   job_routes,
    reach_routes,   network_routes,  cluster_routes,      scratch_routes,  slurm_routes,
    usage_routes,   planning_routes, notification_routes,
};

}  // namespace

const Routes& all_routes() {
  static const Routes all = [] {
    Routes routes;
    for (const auto routes_of : subjects)
      std::ranges::move(routes_of(), std::back_inserter(routes));
    return routes;
  }();
  return all;
}

}  // namespace tenure::api
