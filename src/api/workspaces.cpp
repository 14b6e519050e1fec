#include "platform/apps/workspaces.hpp"

#include "api/subjects.hpp"
#include "api/workloads.hpp"
#include "platform/apps/passes.hpp"
#include "platform/site/machines.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/privacy.hpp"
#include "platform/workloads/sizing.hpp"

namespace tenure::api {
namespace {

using platform::enter_workspaces;
using platform::manage_workloads;
using platform::NewWorkspace;
using platform::read_workloads;
using platform::submit_workloads;
using platform::Workspace;

Later<Workspace> as_decided(WorkloadId id) {
  return [id](const View& view) -> Result<Workspace> {
    Workspace workspace = TRY(platform::find_workspace(view, id));
    workspace.workload = TRY(platform::workload_for_caller(view, id));
    return workspace;
  };
}

Result<platform::Programs> programs(const Read& read) {
  return platform::programs_in(TRY(platform::app_settings(read)).programs);
}

Result<Later<Workspace>> create(const Write& write, const Body<NewWorkspace>& wanted) {
  return as_decided(TRY(platform::create_workspace(write, wanted)));
}

Result<Why> dry_run(const View& view, const Body<NewWorkspace>& wanted) {
  const platform::Foresight outlook = TRY(platform::dry_run_workspace(view, wanted));
  return Why{outlook, platform::is_simulated(*view.backend.inventory())};
}

Result<std::vector<Workspace>> list(const Read& read, const platform::WorkspaceFilter& filter) {
  return platform::list_workspaces(read, filter);
}

Result<Workspace> show(const Read& read, const WorkloadPath& path) {
  return platform::find_workspace(read, path.id);
}

template <Result<> (*Change)(const Write&, WorkloadId)>
Result<Later<Workspace>> ask(const Write& write, const WorkloadPath& path) {
  TRY(Change(write, path.id));
  return as_decided(path.id);
}

Result<Later<Workspace>> resize(const Write& write, const WorkloadPath& path,
                                const Body<platform::Size>& size) {
  TRY(platform::check_changes(size));
  TRY(platform::resize_workspace(write, path.id, size));
  return as_decided(path.id);
}

Result<Later<Workspace>> keep_awake(const Write& write, const WorkloadPath& path) {
  TRY(platform::judge_idleness(write, path.id, write.now));
  return as_decided(path.id);
}

Result<Later<Workspace>> remove(const Write& write, const WorkloadPath& path) {
  Workspace workspace = TRY(platform::find_workspace(write, path.id));
  TRY(platform::delete_workspace(write, path.id));
  return at_once(std::move(workspace));
}

Result<Later<platform::Ticket>> open(const Write& write, const WorkloadPath& path) {
  return at_once(TRY(platform::issue_ticket(write, TRY(platform::workspace_app(write, path.id)))));
}

}  // namespace

Routes workspace_routes() {
  return {
      route({"GET", "/api/v1/workspace-programs", "listWorkspacePrograms", platform::signed_in,
             "The programs that a workspace can run, and which are installed"},
            programs),
      route({"POST", "/api/v1/workspaces", "createWorkspace", submit_workloads,
             "Launch JupyterLab or VS Code", 201},
            create),
      route({"POST", "/api/v1/workspace-dry-runs", "dryRunWorkspace", submit_workloads,
             "What launching it would lead to; nothing is stored"},
            dry_run),
      route({"GET", "/api/v1/workspaces", "listWorkspaces", filtered(read_workloads),
             "Workspaces, stopped ones too, oldest first"},
            list),
      route({"GET", "/api/v1/workspaces/{id}", "getWorkspace", read_workloads, "One workspace"},
            show),
      route({"POST", "/api/v1/workspaces/{id}/tickets", "openWorkspace", enter_workspaces,
             "A link that lets one browser in, once", 201},
            open),
      route({"POST", "/api/v1/workspaces/{id}/stop", "stopWorkspace", manage_workloads,
             "Stop a workspace, and keep its files"},
            ask<platform::stop_workspace>),
      route({"POST", "/api/v1/workspaces/{id}/start", "startWorkspace", manage_workloads,
             "Start a stopped workspace again"},
            ask<platform::start_workspace>),
      route({"POST", "/api/v1/workspaces/{id}/resize", "resizeWorkspace", manage_workloads,
             "Start a workspace again at another size"},
            resize),
      route({"POST", "/api/v1/workspaces/{id}/keep-awake", "keepWorkspaceAwake", manage_workloads,
             "Count as use, which puts off an idle stop"},
            keep_awake),
      route({"DELETE", "/api/v1/workspaces/{id}", "deleteWorkspace", manage_workloads,
             "Delete a stopped workspace"},
            remove),
  };
}

}  // namespace tenure::api
