#include "platform/apps/apps.hpp"

#include "backends/launch.hpp"
#include "platform/workloads/submission.hpp"

namespace tenure::platform {
namespace {

// Below those that Linux picks for outgoing connections.
constexpr int first_own_port = 20'000;
constexpr int own_ports = 10'000;

Result<App> one_app(const Transaction& transaction, std::string_view column, store::Value value) {
  std::vector<App> found = TRY(
      query_records<App>(transaction, fmt::format("SELECT record FROM apps WHERE {} = $1", column),
                         {std::move(value)}));
  if (found.empty()) {
    return fail(Fault::not_found,
                "There is no workspace or service here. It may have been deleted.");
  }
  return std::move(found.front());
}

Result<std::optional<int>> free_port(const Transaction& transaction, const PortRange& range) {
  int port = range.first;
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT port FROM apps WHERE port IS NOT NULL ORDER BY port", {}))) {
    if (row.integer(0) == port) ++port;
  }
  return port <= range.last ? std::optional(port) : std::nullopt;
}

}  // namespace

Target App::target() const {
  return is_workspace() ? Target{.workload = WorkloadId{id}}
                        : Target{.project = project, .user = user};
}

std::optional<std::pair<std::string, std::string>> App::credential() const {
  if (program == Program::jupyterlab) return std::pair("authorization", "token " + secret);
  if (program == Program::vscode) return std::pair("cookie", "code-server-session=" + secret);
  return std::nullopt;
}

int App::port_of(WorkloadId workload) const {
  return port.value_or(first_own_port + static_cast<int>(workload.value % own_ports));
}

Result<> check_not_for_jobs(const Submission& submission, std::string_view kind) {
  const std::array<std::pair<const char*, bool>, 5> given{{
      {"attended", submission.attended.has_value()},
      {"array", submission.array.has_value()},
      {"dependency", submission.dependency.has_value()},
      {"length", submission.length.has_value()},
      {"script", submission.script.has_value()},
  }};
  for (const auto& [key, is_given] : given) {
    if (is_given) return fail(Fault::invalid, "{} is for jobs, and a {} takes none", key, kind);
  }
  return {};
}

Result<> settle_apps(const Transaction& transaction, const AppSettings& settings) {
  TRY(save_document(transaction, app_settings_document, to_json_text(settings)));
  if (!settings.ports) return {};
  store::Connection& db = transaction.db;
  TRY(db.execute("UPDATE apps SET port = NULL WHERE port < $1 OR port > $2",
                 {std::int64_t{settings.ports->first}, std::int64_t{settings.ports->last}}));
  for (const store::Row& row :
       TRY(db.query("SELECT label FROM apps WHERE port IS NULL ORDER BY label", {}))) {
    const std::optional<int> port = TRY(free_port(transaction, *settings.ports));
    if (!port) break;
    TRY(db.execute("UPDATE apps SET port = $2 WHERE label = $1",
                   {row.text(0), std::int64_t{*port}}));
  }
  return {};
}

Result<std::optional<int>> next_port(const Transaction& transaction) {
  const std::optional<PortRange> range = TRY(app_settings(transaction)).ports;
  if (!range) return std::nullopt;
  if (const std::optional<int> port = TRY(free_port(transaction, *range))) return port;
  return fail(Fault::refused,
              "each workspace and service has one of the ports {} to {}, and all are taken. Delete "
              "one that is stopped, or ask an admin to widen --apps-ports",
              range->first, range->last);
}

Result<> add_app(const Transaction& transaction, const App& app, std::optional<int> port) {
  return transaction.db.execute(
      "INSERT INTO apps (label, port, record) VALUES ($1, $2, $3)",
      {app.label, port ? store::Value{std::int64_t{*port}} : store::Value{}, to_json_text(app)});
}

Result<> remove_app(const Transaction& transaction, const std::string& label) {
  return transaction.db.execute("DELETE FROM apps WHERE label = $1", {label});
}

Result<App> find_app(const Transaction& transaction, const std::string& label) {
  return one_app(transaction, "label", label);
}

Result<App> app_on_port(const Transaction& transaction, int port) {
  return one_app(transaction, "port", std::int64_t{port});
}

Result<std::string> url_of(const Transaction& transaction, const App& app) {
  const AppSettings settings = TRY(app_settings(transaction));
  if (settings.ports) {
    const store::Rows rows = TRY(transaction.db.query(
        "SELECT port FROM apps WHERE label = $1 AND port IS NOT NULL", {app.label}));
    if (rows.empty()) return "";
    return fmt::format("{}://{}:{}/", settings.scheme(), settings.domain, rows[0].integer(0));
  }
  const bool usual = settings.port == (settings.secure ? 443 : 80);
  return fmt::format("{}://{}.{}{}/", settings.scheme(), app.label, settings.domain,
                     usual ? "" : fmt::format(":{}", settings.port));
}

Result<> add_app_workload(const Transaction& transaction, const App& app, WorkloadId id) {
  return transaction.db.execute(
      "INSERT INTO app_workloads (workload_id, label, checked_attempt, unready, record) "
      "VALUES ($1, $2, 0, '', '')",
      {id.value, app.label});
}

Result<> save_app_workload(const Transaction& transaction, WorkloadId id, std::string record) {
  return transaction.db.execute("UPDATE app_workloads SET record = $2 WHERE workload_id = $1",
                                {id.value, std::move(record)});
}

Result<> check_app_has(const Transaction& transaction, WorkloadId id) {
  const store::Rows rows = TRY(
      transaction.db.query("SELECT label FROM app_workloads WHERE workload_id = $1", {id.value}));
  if (!rows.empty()) return {};
  return fail(Fault::conflict,
              "workload {} cannot run again: its workspace was deleted, or its service dropped it",
              id.value);
}

Result<> equip_app_workload(const Transaction& transaction, WorkloadId id,
                            backends::Launch& launch) {
  const std::vector<App> apps =
      TRY(query_records<App>(transaction,
                             "SELECT a.record FROM apps a JOIN app_workloads w ON w.label = "
                             "a.label WHERE w.workload_id = $1",
                             {id.value}));
  if (apps.empty()) return {};  // a replica that was dropped, and is on its way out
  const App& app = apps.front();
  launch.environment[app.program ? "TENURE_APP_PORT" : "PORT"] = std::to_string(app.port_of(id));
  if (!app.program) return {};
  const std::string folder = TRY(app_settings(transaction)).programs;
  launch.environment["TENURE_APP_SECRET"] = app.secret;
  launch.command = {starter_in(folder, *app.program)};
  launch.first_worker_only = true;
  launch.programs.push_back(folder);
  return {};
}

Result<std::vector<Serving>> serving(const Transaction& transaction, const std::string& label) {
  // CROSS JOIN has SQLite begin with the apps' few workloads, and not with all that wait.
  const std::string sql = fmt::format(
      "SELECT w.id, (SELECT max(number) FROM attempts WHERE workload_id = w.id), a.label, "
      "a.checked_attempt, a.unready FROM app_workloads a CROSS JOIN workloads w "
      "WHERE w.id = a.workload_id AND w.state = 'running' AND {} = $1 ORDER BY w.id",
      label.empty() ? "''" : "a.label");
  std::vector<Serving> found;
  for (const store::Row& row : TRY(transaction.db.query(sql, {label}))) {
    const backends::AttemptId attempt{{row.integer(0)}, static_cast<int>(row.integer(1))};
    Serving& one = found.emplace_back(attempt, row.text(2));
    if (row.integer(3) != attempt.number) {
      one.unready = "It has just started.";
    } else if (!row.text(4).empty()) {
      one.unready = row.text(4);
    }
  }
  return found;
}

Result<> save_readiness(const Transaction& transaction, const Serving& checked) {
  return transaction.db.execute(
      "UPDATE app_workloads SET checked_attempt = $2, unready = $3 "
      "WHERE workload_id = $1 AND checked_attempt <= $2",
      {checked.attempt.workload.value, std::int64_t{checked.attempt.number},
       checked.unready.value_or("")});
}

}  // namespace tenure::platform
