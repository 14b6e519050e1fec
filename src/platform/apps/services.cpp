#include "platform/apps/services.hpp"

#include "backends/reach.hpp"
#include "base/text.hpp"
#include "platform/apps/replicas.hpp"
#include "platform/audit/audit.hpp"
#include "platform/identity/counters.hpp"
#include "platform/live.hpp"
#include "platform/secrets/seal.hpp"
#include "platform/site/machines.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/sizing.hpp"

namespace tenure::platform {
namespace {

using scheduler::Explanation;
using scheduler::Kind;
using scheduler::Outlook;

constexpr std::size_t longest_name = 40;  // with its id, it must fit a label of a host name
constexpr std::size_t longest_path = 1000;
constexpr int first_free_port = 1024;
constexpr int last_port = 65'535;

// What the audit log has of a service. Its command may hold secrets.
struct Audited : Size {
  std::string name;
  std::string project;
  int replicas = 0;
  int revision = 0;
};
BOOST_DESCRIBE_STRUCT(Audited, (Size), (name, project, replicas, revision))

std::string audited(const StoredService& service) {
  const auto& [app, goal] = service;
  return to_json_text(Audited{goal.size, app.name, app.project, goal.wanted, goal.revision});
}

Result<> check_replicas(int replicas) {
  if (replicas >= 0 && replicas <= most_replicas) return {};
  return fail(Fault::invalid, "replicas is {}, and must be from 0 to {}", replicas, most_replicas);
}

Result<> check_name(std::string_view name) {
  if (!name.empty() && name.size() <= longest_name && name[0] >= 'a' && !name.ends_with('-') &&
      !name.contains("--") &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos) {
    return {};
  }
  return fail(Fault::invalid,
              "name: {} becomes part of a host name, so it must be up to {} small letters, digits "
              "and single hyphens, and begin with a letter, as in chat-7b",
              in_quotes(name), longest_name);
}

// Where all work shares one network, two servers on one port would get each other's requests.
Result<> check_port(const Read& read, std::optional<int> port) {
  if (!port) return {};
  if (port < first_free_port || port > last_port) {
    return fail(Fault::invalid, "port is {}, and must be from {} to {}", *port, first_free_port,
                last_port);
  }
  if (read.backend.cluster() != nullptr || read.backend.reach().address_of({1})) return {};
  return fail(Fault::refused,
              "work on this site shares one network, so a service cannot choose its port. Have it "
              "listen on the one in its variable PORT, as in: sh -c 'my-server --port $PORT'");
}

Result<> check_form(const Read& read, const NewService& wanted) {
  TRY(check_not_for_jobs(wanted, "service"));
  TRY(check_replicas(wanted.replicas.value_or(1)));
  TRY(check_port(read, wanted.port));
  const std::string path = wanted.ready_path.value_or("/");
  const auto is_plain = [](unsigned char letter) { return letter > ' ' && letter <= '~'; };
  if (path.starts_with('/') && path.size() <= longest_path && std::ranges::all_of(path, is_plain)) {
    return {};
  }
  return fail(Fault::invalid,
              "ready_path: {} must be a URL's path, such as /health, of up to {} bytes",
              in_quotes(path), longest_path);
}

// Refuses replicas that could never start. Those that cannot start yet are no reason to.
Result<> check_possible(const Write& write, const Submission& submission) {
  const Explanation outlook =
      TRY(dry_run({write, write.live.scheduler()}, submission, Kind::service));
  if (outlook.outlook != Outlook::refused) return {};
  return fail(Fault::refused, "{}", outlook.reason);
}

Result<> change(const Write& write, const StoredService& before, Goal goal) {
  goal.trouble.reset();
  goal.retry_at.reset();
  const StoredService after{before.app, std::move(goal)};
  TRY(save_goal(write, after));
  TRY(audit(write, {"service", std::to_string(after.app.id), audited(before), audited(after)}));
  return tend_service(write, after.app.id);
}

}  // namespace

Result<std::int64_t> create_service(const Write& write, const NewService& wanted) {
  const std::string name = wanted.name.value_or("");
  const std::string project = wanted.project.value_or(std::string(first_name));
  TRY(check_name(name));
  TRY(check_form(write, wanted));
  TRY(check_runnable(wanted));
  TRY(check_possible(write, wanted));
  if (!TRY(write.db.query("SELECT id FROM services WHERE project = $1 AND name = $2",
                          {project, name}))
           .empty()) {
    return fail(Fault::conflict, "project {} already has a service {}", project, name);
  }
  const std::int64_t id = TRY(next_id(write, "services"));
  const StoredService service{{fmt::format("{}-{}", name, id), id, name, project, write.caller.name,
                               wanted.port, wanted.ready_path},
                              {wanted.command, wanted, wanted.replicas.value_or(1), 0, write.now}};
  TRY(add_app(write, service.app, TRY(next_port(write))));
  TRY(write.db.execute(
      "INSERT INTO services (id, label, name, project, user_name, record, submission) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7)",
      {id, service.app.label, name, project, write.caller.name, to_json_text(service.goal),
       seal(to_json_text<Submission>(wanted), service.app.label)}));
  TRY(audit(write, {"service", std::to_string(id), {}, audited(service)}));
  TRY(tend_service(write, id));
  return id;
}

Result<Foresight> dry_run_service(const View& view, const NewService& wanted) {
  if (wanted.name) TRY(check_name(*wanted.name));
  TRY(check_form(view, wanted));
  const int replicas = wanted.replicas.value_or(1);
  scheduler::Scheduler copy = view.scheduler;
  for (int number = 1;; ++number) {
    Foresight outlook = TRY(dry_run({view, copy, view.forecaster}, wanted, Kind::service));
    const bool starts = outlook.outlook == Outlook::runs || outlook.outlook == Outlook::claims;
    if (!starts && number > 1) {
      outlook.reason.insert(0, fmt::format("{} of its {} replicas would start, but not the next. ",
                                           number - 1, replicas));
    }
    if (!starts || number >= replicas) return outlook;
    // Under an id that no real workload has.
    const WorkloadId id{std::numeric_limits<std::int32_t>::max() - number};
    TRY(copy.submit(id, TRY(request_of(wanted, view.caller, copy.site(), Kind::service))));
    copy.decide();
  }
}

Result<App> service_app(const Read& read, std::int64_t id, Permission permission) {
  App app = TRY(stored_service(read, id)).app;
  TRY(authorize(read, read.caller, permission, app.target()));
  return app;
}

Result<Service> find_service(const Transaction& transaction, std::int64_t id) {
  const StoredService stored = TRY(stored_service(transaction, id));
  const auto& [app, goal] = stored;
  const std::string url = TRY(url_of(transaction, app));
  const std::vector<Replica> replicas = TRY(replicas_of(transaction, stored));
  const int ready = static_cast<int>(std::ranges::count(replicas, true, &Replica::ready));
  ServiceState state = ready < goal.wanted ? ServiceState::degraded : ServiceState::ready;
  if (ready == 0) state = goal.wanted == 0 ? ServiceState::stopped : ServiceState::unavailable;
  return Service{.id = id,
                 .name = app.name,
                 .project = app.project,
                 .user = app.user,
                 .url = url,
                 .command = goal.command,
                 .size = goal.size,
                 .port = app.port,
                 .ready_path = app.ready_path,
                 .wanted = goal.wanted,
                 .ready = ready,
                 .state = state,
                 .trouble = goal.trouble,
                 .created_at = goal.created_at,
                 .replicas = replicas};
}

Result<std::vector<Service>> list_services(const Read& read, const ServiceFilter& filter) {
  const std::string sql =
      "SELECT s.id FROM services s JOIN projects j ON j.name = s.project "
      "WHERE s.id > $1 AND $3 IN ('', s.name) AND $4 IN ('', s.project) AND " +
      TRY(within_reach(read, read.caller, read.access.permission,
                       {"s.project", "j.group_name", "", "s.user_name"}, "$5")) +
      " ORDER BY s.id LIMIT $2";
  const std::int64_t size = TRY(filter.size());
  std::vector<Service> found;
  for (const store::Row& row :
       TRY(read.db.query(sql, {filter.after.value_or(0), size, filter.name.value_or(""),
                               filter.project.value_or(""), read.caller.name}))) {
    found.push_back(TRY(find_service(read, row.integer(0))));
  }
  return found;
}

Result<> scale_service(const Write& write, std::int64_t id, int replicas) {
  TRY(check_replicas(replicas));
  const StoredService service = TRY(stored_service(write, id));
  Goal goal = service.goal;
  goal.wanted = replicas;
  return change(write, service, goal);
}

Result<> restart_service(const Write& write, std::int64_t id, const Size& size) {
  const StoredService service = TRY(stored_service(write, id));
  Goal goal = service.goal;
  goal.size = changed(goal.size, size);
  ++goal.revision;
  const Submission submission = TRY(replica_submission(write, {service.app, goal}));
  TRY(check_possible(TRY(as_owner_of(write, service.app)), submission));
  return change(write, service, goal);
}

Result<> delete_service(const Write& write, std::int64_t id) {
  StoredService service = TRY(stored_service(write, id));
  TRY(audit(write, {"service", std::to_string(id), audited(service)}));
  service.goal.wanted = 0;
  TRY(save_goal(write, service));
  TRY(tend_service(write, id));
  return remove_app(write, service.app.label);
}

}  // namespace tenure::platform
