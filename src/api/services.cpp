#include "platform/apps/services.hpp"

#include "api/subjects.hpp"
#include "api/workloads.hpp"
#include "platform/apps/passes.hpp"
#include "platform/site/machines.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/privacy.hpp"
#include "platform/workloads/sizing.hpp"

namespace tenure::api {
namespace {

using platform::manage_workloads;
using platform::NewService;
using platform::read_workloads;
using platform::Service;
using platform::submit_workloads;

struct ServicePath {
  std::int64_t service = 0;
};
BOOST_DESCRIBE_STRUCT(ServicePath, (), (service))

// The path does not say whose a service is, so the route's permission is checked here.
Result<platform::App> admitted(const Read& read, const ServicePath& path) {
  return platform::service_app(read, path.service, {read.access.permission.name});
}

Later<Service> as_decided(std::int64_t id) {
  return [id](const View& view) { return platform::find_service(view, id); };
}

Result<Later<Service>> create(const Write& write, const Body<NewService>& wanted) {
  return as_decided(TRY(platform::create_service(write, wanted)));
}

Result<Why> dry_run(const View& view, const Body<NewService>& wanted) {
  const platform::Foresight outlook = TRY(platform::dry_run_service(view, wanted));
  return Why{outlook, platform::is_simulated(*view.backend.inventory())};
}

Result<std::vector<Service>> list(const Read& read, const platform::ServiceFilter& filter) {
  return platform::list_services(read, filter);
}

Result<Service> show(const Read& read, const ServicePath& path) {
  return platform::find_service(read, TRY(admitted(read, path)).id);
}

Result<Later<Service>> scale(const Write& write, const ServicePath& path,
                             const Body<platform::Scale>& scale) {
  TRY(platform::scale_service(write, TRY(admitted(write, path)).id, scale.replicas));
  return as_decided(path.service);
}

Result<Later<Service>> restart(const Write& write, const ServicePath& path) {
  TRY(platform::restart_service(write, TRY(admitted(write, path)).id, {}));
  return as_decided(path.service);
}

Result<Later<Service>> resize(const Write& write, const ServicePath& path,
                              const Body<platform::Size>& size) {
  TRY(admitted(write, path));
  TRY(platform::check_changes(size));
  TRY(platform::restart_service(write, path.service, size));
  return as_decided(path.service);
}

Result<Later<Service>> remove(const Write& write, const ServicePath& path) {
  Service service = TRY(show(write, path));
  TRY(platform::delete_service(write, path.service));
  return at_once(std::move(service));
}

Result<Later<platform::Ticket>> open(const Write& write, const ServicePath& path) {
  return at_once(TRY(platform::issue_ticket(write, TRY(admitted(write, path)))));
}

}  // namespace

Routes service_routes() {
  const Permission manage = filtered(manage_workloads);
  return {
      route({"POST", "/api/v1/services", "createService", submit_workloads,
             "Run replicas of a server behind one URL", 201},
            create),
      route({"POST", "/api/v1/service-dry-runs", "dryRunService", submit_workloads,
             "What creating it would lead to; nothing is stored"},
            dry_run),
      route({"GET", "/api/v1/services", "listServices", filtered(read_workloads),
             "Services, oldest first"},
            list),
      route({"GET", "/api/v1/services/{service}", "getService", filtered(read_workloads),
             "One service, with its replicas"},
            show),
      route({"POST", "/api/v1/services/{service}/tickets", "openService",
             filtered(platform::use_services), "A link that lets one browser in, once", 201},
            open),
      route({"POST", "/api/v1/services/{service}/scale", "scaleService", manage,
             "Set the number of replicas; 0 stops the service"},
            scale),
      route({"POST", "/api/v1/services/{service}/restart", "restartService", manage,
             "Run the replicas again, one at a time"},
            restart),
      route({"POST", "/api/v1/services/{service}/resize", "resizeService", manage,
             "Run the replicas again at another size, one at a time"},
            resize),
      route({"DELETE", "/api/v1/services/{service}", "deleteService", manage,
             "End the replicas, and give up the URL"},
            remove),
  };
}

}  // namespace tenure::api
