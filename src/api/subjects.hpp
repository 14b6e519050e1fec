#pragma once

#include "api/route.hpp"

// Each of these is defined in the file of its name, and listed in subjects.cpp.
namespace tenure::api {

Routes audit_routes();
Routes catalog_routes();
Routes cluster_routes();
Routes event_routes();
Routes file_routes();
Routes health_routes();
Routes job_routes();
Routes loan_routes();
Routes log_routes();
Routes member_routes();
Routes network_routes();
Routes node_routes();
Routes notification_routes();
Routes offer_routes();
Routes openapi_routes();
Routes permission_routes();
Routes planning_routes();
Routes policy_routes();
Routes reach_routes();
Routes request_routes();
Routes scratch_routes();
Routes secret_routes();
Routes service_routes();
Routes sign_in_routes();
Routes site_routes();
Routes slurm_routes();
Routes tenancy_routes();
Routes usage_routes();
Routes user_routes();
Routes view_routes();
Routes volume_routes();
Routes workload_routes();
Routes workspace_routes();

}  // namespace tenure::api
