#include "platform/apps/workspaces.hpp"

#include "platform/apps/idle.hpp"
#include "platform/apps/story.hpp"
#include "platform/audit/audit.hpp"
#include "platform/identity/secrets.hpp"
#include "platform/live.hpp"
#include "platform/storage/archive.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/attempts.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t secret_bytes = 32;

std::string label_of(WorkloadId id) { return fmt::format("ws{}", id.value); }

Program program_of(const NewWorkspace& wanted) {
  return wanted.program.value_or(Program::jupyterlab);
}

Result<Submission> submission_for(const Transaction& transaction, const NewWorkspace& wanted) {
  if (!wanted.command.empty()) {
    return fail(Fault::invalid,
                "a workspace takes no command; its program is jupyterlab or vscode");
  }
  TRY(check_not_for_jobs(wanted, "workspace"));
  TRY(check_installed(TRY(app_settings(transaction)).programs, program_of(wanted)));
  Submission submission = static_cast<const Submission&>(wanted);
  submission.command = {std::string(to_word(program_of(wanted)))};
  submission.name = wanted.name.value_or(submission.command.front());
  return submission;
}

Result<Idleness> idleness_of(const Transaction& transaction, const Workload& workload) {
  const store::Rows rows = TRY(transaction.db.query(
      "SELECT record FROM app_workloads WHERE workload_id = $1 AND record <> ''",
      {workload.id.value}));
  const Idleness fresh{workload.attempts, workload.started_at.value_or(transaction.now)};
  if (rows.empty()) return fresh;
  const Idleness stored = TRY(decode_record<Idleness>(rows[0].text(0)));
  return stored.attempt == workload.attempts ? stored : fresh;
}

WorkspaceState state_of(const Workload& workload, bool answers) {
  switch (workload.state) {
    case WorkloadState::waiting: return WorkspaceState::waiting;
    case WorkloadState::starting: return WorkspaceState::starting;
    case WorkloadState::running: return answers ? WorkspaceState::ready : WorkspaceState::starting;
    case WorkloadState::stopping: return WorkspaceState::stopping;
    case WorkloadState::failed: return WorkspaceState::failed;
    case WorkloadState::succeeded:
    case WorkloadState::cancelled: break;
  }
  return WorkspaceState::stopped;
}

Result<> note(const Write& write, WorkloadId id, std::optional<std::string> after = {}) {
  return audit(write, {"workspace", std::to_string(id.value), {}, std::move(after)});
}

}  // namespace

Result<WorkloadId> create_workspace(const Write& write, const NewWorkspace& wanted) {
  const Submission submission = TRY(submission_for(write, wanted));
  const std::optional<int> port = TRY(next_port(write));
  App app{.name = name_of(submission),
          .user = write.caller.name,
          .ready_path = std::string(facts_of(program_of(wanted)).ready_path),
          .program = program_of(wanted),
          .secret = TRY(random_secret(secret_bytes))};
  const WorkloadId id = TRY(submit(write, submission, scheduler::Kind::workspace));
  const scheduler::Request request = write.live.scheduler().find(id).value().request;
  app.id = id.value;
  app.label = label_of(id);
  app.project = request.project;
  TRY(add_app(write, app, port));
  TRY(add_app_workload(write, app, id));
  TRY(note(write, id, to_json_text(request)));
  return id;
}

Result<Foresight> dry_run_workspace(const View& view, const NewWorkspace& wanted) {
  TRY(next_port(view));
  return dry_run(view, TRY(submission_for(view, wanted)), scheduler::Kind::workspace);
}

Result<App> workspace_app(const Transaction& transaction, WorkloadId id) {
  Result<App> app = find_app(transaction, label_of(id));
  if (app || app.error().fault != Fault::not_found) return app;
  return fail(Fault::not_found, "there is no workspace {}", id.value);
}

Result<Workspace> find_workspace(const Transaction& transaction, WorkloadId id) {
  const App app = TRY(workspace_app(transaction, id));
  const Workload workload = TRY(find_workload(transaction, id));
  const std::vector<Serving> running = TRY(serving(transaction, app.label));
  const Idleness idleness = TRY(idleness_of(transaction, workload));
  Workspace workspace{.id = id,
                      .name = workload.name,
                      .program = app.program.value(),
                      .state = state_of(workload, !running.empty() && !running[0].unready),
                      .url = TRY(url_of(transaction, app)),
                      .idle_limit = TRY(idle_limit_of(transaction, app.project)),
                      .workload = workload};
  if (workspace.state == WorkspaceState::ready && workspace.idle_limit) {
    workspace.active_at = idleness.active_at;
    workspace.idle_stop_at = idleness.stop_at;
  }
  Attempt last = TRY(find_attempt(transaction, {id, workload.attempts}));
  if (!last.ended_at) last = TRY(find_attempt(transaction, {id, workload.attempts - 1}));
  workspace.message = story_of(workspace, last, idleness.stopped);
  return workspace;
}

Result<std::vector<Workspace>> list_workspaces(const Read& read, const WorkspaceFilter& filter) {
  const std::string sql =
      "SELECT w.id FROM app_workloads a JOIN workloads w ON w.id = a.workload_id "
      "WHERE a.label = 'ws' || w.id AND w.id > $1 AND $3 IN ('', w.user_name) "
      "AND $4 IN ('', w.project) AND " +
      TRY(within_reach(read, read.caller, read.access.permission,
                       {"w.project", "w.group_name", "w.pool", "w.user_name"}, "$5")) +
      " ORDER BY w.id LIMIT $2";
  const std::int64_t size = TRY(filter.size());
  std::vector<Workspace> found;
  for (const store::Row& row :
       TRY(read.db.query(sql, {filter.after.value_or(0), size, filter.user.value_or(""),
                               filter.project.value_or(""), read.caller.name}))) {
    found.push_back(TRY(find_workspace(read, {row.integer(0)})));
  }
  return found;
}

Result<> stop_workspace(const Write& write, WorkloadId id) {
  if (has_ended(TRY(find_workspace(write, id)).state)) return {};
  TRY(note(write, id));
  return write.live.scheduler().cancel(id);
}

Result<> start_workspace(const Write& write, WorkloadId id) {
  const Workspace workspace = TRY(find_workspace(write, id));
  const auto& notice = workspace.workload.notice;
  if (notice && notice->cause == scheduler::Cause::cancel) {
    return fail(Fault::conflict, "workspace {} is still stopping; start it once it has", id.value);
  }
  return has_ended(workspace.state) ? resize_workspace(write, id, {}) : Result<>{};
}

Result<> resize_workspace(const Write& write, WorkloadId id, const Size& size) {
  const App app = TRY(workspace_app(write, id));
  TRY(check_installed(TRY(app_settings(write)).programs, app.program.value()));
  TRY(note(write, id, to_json_text(size)));
  return run_again(write, id, size);
}

Result<> delete_workspace(const Write& write, WorkloadId id) {
  const Workspace workspace = TRY(find_workspace(write, id));
  if (!has_ended(workspace.state)) {
    return fail(Fault::conflict, "workspace {} is {}; stop it first", id.value,
                to_word(workspace.state));
  }
  TRY(note(write, id));
  TRY(clear_later(write, id));
  return remove_app(write, label_of(id));
}

Result<> judge_idleness(const Write& write, WorkloadId id, Time active_at) {
  const Workspace workspace = TRY(find_workspace(write, id));
  if (workspace.state != WorkspaceState::ready) return {};
  const Idleness before = TRY(idleness_of(write, workspace.workload));
  const Idleness after = judged(before, active_at, workspace.idle_limit, write.now);
  if (after == before) return {};
  TRY(save_app_workload(write, id, to_json_text(after)));
  if (after.stop_at != before.stop_at) write.live.news().note("workspaces");
  const Event event{"workspace", std::to_string(id.value), {}, to_json_text(after)};
  if (after.stopped) {
    TRY(audit(write, {.action = "stopIdleWorkspace"}, event));
    return write.live.scheduler().cancel(id);
  }
  if (!after.stop_at || before.stop_at) return {};
  return audit(write, {.action = "warnIdleWorkspace"}, event);
}

Result<> forget_workspaces_of(const Transaction& transaction, const std::string& project) {
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT w.id FROM app_workloads a JOIN workloads w ON w.id = a.workload_id "
           "WHERE w.project = $1",
           {project}))) {
    TRY(clear_later(transaction, {row.integer(0)}));
  }
  return transaction.db.execute(
      "DELETE FROM apps WHERE label IN (SELECT a.label FROM app_workloads a "
      "JOIN workloads w ON w.id = a.workload_id WHERE w.project = $1)",
      {project});
}

}  // namespace tenure::platform
