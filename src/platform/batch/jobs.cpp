#include "platform/batch/jobs.hpp"

#include "base/contains.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/length/declarations.hpp"
#include "platform/length/history.hpp"
#include "platform/live.hpp"
#include "platform/scratch/of_workloads.hpp"
#include "platform/scratch/stock.hpp"
#include "platform/site/machines.hpp"
#include "platform/slurm/start.hpp"
#include "platform/workloads/actions.hpp"
#include "platform/workloads/privacy.hpp"

namespace tenure::platform {
namespace {

// Each task has its own copy of the command and variables.
constexpr std::size_t largest_array = std::size_t{64} << 20;

// A submission, with all that is written in it read.
struct Batch {
  Submission submission;
  ScriptReading script;
  Declarations declared;
  std::optional<ArrayRange> array;
  Dependencies dependencies;

  [[nodiscard]] bool is_held() const { return array || script.wish || !dependencies.each.empty(); }
  [[nodiscard]] std::optional<int> first_index() const {
    return array ? std::optional(array->indexes.front()) : std::nullopt;
  }
};

SiteNames names_on(const Read& read, const scheduler::Site& site) {
  SiteNames names{.may_submit_to = [&](const std::string& project) -> Result<bool> {
    return std::ranges::count(site.projects, project, &scheduler::Project::name) != 0 &&
           TRY(holds(read, read.caller, submit_workloads, {.project = project}));
  }};
  for (const scheduler::Queue& queue : site.queues) names.queues.push_back(queue.name);
  for (const scheduler::Pool& pool : site.pools) {
    if (!pool.nodes.empty()) names.pools.push_back(pool.name);
    for (const scheduler::Node& node : pool.nodes) {
      for (const scheduler::Device& device : node.devices) {
        if (!contains(names.models, device.model)) names.models.push_back(device.model);
      }
    }
  }
  return names;
}

// A dependency would tell how a workload ended, so it takes the right to read that one.
Result<Dependencies> read_dependencies(const Read& read, const std::string& text) {
  Dependencies dependencies = TRY(parse_dependencies(text));
  for (const Dependency& dependency : dependencies.each) {
    if (dependency.awaited == Awaited::singleton) continue;
    const Result<std::string> there = name_of(read, dependency.on);
    if (!there && there.error().fault == Fault::not_found) {
      return fail(Fault::invalid, "{}", there.error().message);
    }
    TRY(authorize(read, read.caller, read_workloads, {.workload = dependency.on}));
  }
  TRY(Precedents(read).prospect(dependencies, {}, {}));
  return dependencies;
}

Result<> check_array_size(const Batch& batch) {
  if (!batch.array) return {};
  const std::size_t each = to_json_text<Surroundings>(batch.submission).size() +
                           to_json_text(batch.submission.command).size();
  if (each * batch.array->indexes.size() <= largest_array) return {};
  return fail(Fault::too_large,
              "{} tasks, each with {} bytes of command and variables, pass the limit of {} in all",
              batch.array->indexes.size(), each, largest_array);
}

Result<Batch> read_batch(const Read& read, const scheduler::Site& site, const Submission& given) {
  Batch batch{given};
  Submission& submission = batch.submission;
  if (given.script) {
    SiteNames names = names_on(read, site);
    // On a cluster they are read so as to be refused.
    names.heeds_storage_lines =
        TRY(is_on_cluster(read)) || !TRY(scratch_settings(read)).environments.empty();
    batch.script = TRY(apply_script(submission, names));
  }
  Target target;
  aim(submission, target);
  TRY(authorize(read, read.caller, submit_workloads, target));
  if (auto& wish = batch.script.wish) wish = TRY(check_wish(read, target.project, *wish));
  if (!given.script && (given.script_name || !given.arguments.empty())) {
    return fail(Fault::invalid, "script_name and arguments need a script; a command has its own");
  }
  if (submission.array) batch.array = TRY(in_file("array", parse_array(*submission.array)));
  if (const auto& text = submission.dependency) {
    batch.dependencies = TRY(in_file("dependency", read_dependencies(read, *text)));
  }
  TRY(check_array_size(batch));
  batch.declared = declarations_in(submission.command, given.script.value_or(""));
  return batch;
}

Result<Judgement> judge_batch(const Read& read, const scheduler::Site& site, const Batch& batch,
                              const scheduler::Request& request) {
  return judge_request(read, site, request, batch.declared, batch.submission.length);
}

Job job_for(const Batch& batch, const Judgement& length, Time now) {
  return {.script_name = batch.submission.script_name,
          .notes = batch.script.notes,
          .dependency = batch.submission.dependency,
          .held_since = batch.is_held() ? std::optional(now) : std::nullopt,
          .nature = batch.declared.nature,
          .length = length,
          .wish = batch.script.wish};
}

// `first` is stored already. The scheduler gets none of them until the batch is decided.
Result<> hold(const Write& write, const Batch& batch, WorkloadId first,
              const scheduler::Request& request, Job job) {
  scheduler::Workload record{first, request, {.submitted = write.now, .entered = write.now}};
  const bool simulated = is_simulated(*write.backend.inventory());
  const ArrayRange range = batch.array.value_or(ArrayRange{{0}});
  TRY(save_hold(write, first, {batch.dependencies, range.limit}));
  for (const int index : range.indexes) {
    if (batch.array) job.array = ArrayTask{first, index};
    if (index != range.indexes.front())
      record.id = TRY(enter(write, batch.submission, request, job));
    if (job.array) TRY(add_task(write, record.id, *job.array));
    TRY(save_record(write, record, simulated));
    TRY(put_on_hold(write, record.id, first));
  }
  write.live.holds().look_at(first);
  return {};
}

}  // namespace

Result<WorkloadId> submit_job(const Write& write, const Submission& submission) {
  const scheduler::Site& site = write.live.scheduler().site();
  const Batch batch = TRY(read_batch(write, site, submission));
  // The scheduler fills in the pool and the time limit, by which the job is then judged.
  scheduler::Request request = TRY(vet(write, batch.submission));
  const Judgement length = TRY(judge_batch(write, site, batch, request));
  request.expected_run = length.expected_run;
  Job job = job_for(batch, length, write.now);
  // An array is named after its first task.
  if (batch.array)
    job.array = ArrayTask{TRY(next_workload_id(write)), batch.array->indexes.front()};
  const WorkloadId id = TRY(enter(write, batch.submission, request, job));
  if (submission.script) TRY(save_script(write, id, *submission.script, batch.script.settings));
  TRY(batch.is_held() ? hold(write, batch, id, request, std::move(job))
                      : offer(write, id, request));
  return id;
}

Result<JobPreview> preview_job(const View& view, const Submission& submission) {
  const scheduler::Site& site = view.scheduler.site();
  Batch batch = TRY(read_batch(view, site, submission));
  if (!batch.submission.command.empty()) TRY(check_runnable(batch.submission));
  JobPreview preview{.notes = batch.script.notes};
  const scheduler::Request asked =
      TRY(request_of(batch.submission, view.caller, site, scheduler::Kind::job));
  if (const auto request = scheduler::Scheduler(view.scheduler).vet(asked)) {
    const Judgement length = TRY(judge_batch(view, site, batch, *request));
    batch.submission.expected_run = length.expected_run;
    preview.request = *request;
    preview.length = length;
  }
  preview.outlook = TRY(dry_run(view, batch.submission));
  if (batch.array) preview.tasks = batch.array->indexes.size();
  const Prospect prospect =
      TRY(Precedents(view).prospect(batch.dependencies, {}, batch.first_index()));
  if (prospect.is != Prospect::Is::met && preview.outlook.outlook != scheduler::Outlook::refused) {
    const bool waits = prospect.is == Prospect::Is::awaited;
    preview.outlook = {{.outlook = waits ? scheduler::Outlook::waits : scheduler::Outlook::fails,
                        .reason = prospect.reason}};
  }
  if (batch.script.wish) preview.outlook.start.reset();
  if (batch.script.wish)
    preview.notes.emplace_back("First its scratch is built and filled, while it holds no GPU.");
  return preview;
}

Result<WorkloadId> cancel_array(const Write& write, WorkloadId task) {
  JobArray array = TRY(array_of(write, task));
  std::erase_if(array.tasks, [](const TaskState& each) { return has_ended(each.state); });
  if (array.tasks.empty()) {
    return fail(Fault::conflict, "all the tasks of array {} have already ended", array.id.value);
  }
  for (const TaskState& each : array.tasks) {
    TRY(write.live.holds().cancel(write, write.live.scheduler(), each.id));
  }
  return array.id;
}

}  // namespace tenure::platform
