#pragma once

// What people do with services. Each change is audited, and acts on the replicas at once.

#include "platform/apps/apps.hpp"
#include "platform/apps/service.hpp"
#include "platform/context.hpp"
#include "platform/planning/foresight.hpp"
#include "scheduler/views.hpp"

namespace tenure::platform {

Result<std::int64_t> create_service(const Write& write, const NewService& wanted);

// Tells of the first replica that would not start, or else of the last.
Result<Foresight> dry_run_service(const View& view, const NewService& wanted);

// The service's app, if the caller holds the permission over it.
Result<App> service_app(const Read& read, std::int64_t id, Permission permission);

Result<Service> find_service(const Transaction& transaction, std::int64_t id);
// Oldest first; only those over which the caller holds the request's permission.
Result<std::vector<Service>> list_services(const Read& read, const ServiceFilter& filter);

Result<> scale_service(const Write& write, std::int64_t id, int replicas);
// Runs the replicas again one at a time, with the parts of their size that `size` gives.
Result<> restart_service(const Write& write, std::int64_t id, const Size& size);
Result<> delete_service(const Write& write, std::int64_t id);

}  // namespace tenure::platform
