#pragma once

// A workspace is one workload, which keeps its id, and so its private folder, from stop to start.

#include "platform/apps/apps.hpp"
#include "platform/apps/workspace.hpp"
#include "platform/context.hpp"
#include "platform/planning/foresight.hpp"
#include "scheduler/views.hpp"

namespace tenure::platform {

Result<WorkloadId> create_workspace(const Write& write, const NewWorkspace& wanted);
Result<Foresight> dry_run_workspace(const View& view, const NewWorkspace& wanted);

// `Fault::not_found` for a workload that is no workspace, or one that was deleted.
Result<App> workspace_app(const Transaction& transaction, WorkloadId id);
Result<Workspace> find_workspace(const Transaction& transaction, WorkloadId id);
// Oldest first; only those over which the caller holds the request's permission.
Result<std::vector<Workspace>> list_workspaces(const Read& read, const WorkspaceFilter& filter);

// These audit what they do. Stopping one that is stopped, or starting one that is not, does
// nothing.
Result<> stop_workspace(const Write& write, WorkloadId id);
Result<> start_workspace(const Write& write, WorkloadId id);
Result<> resize_workspace(const Write& write, WorkloadId id, const Size& size);
Result<> delete_workspace(const Write& write, WorkloadId id);

// Takes in when a running workspace was last seen active, and warns or stops it if that is due.
Result<> judge_idleness(const Write& write, WorkloadId id, Time active_at);

// For a project that is being deleted, and so has none that is live.
Result<> forget_workspaces_of(const Transaction& transaction, const std::string& project);

}  // namespace tenure::platform
