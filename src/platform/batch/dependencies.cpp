#include "platform/batch/dependencies.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "platform/scratch/of_workloads.hpp"
#include "platform/slurm/values.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

using enum Prospect::Is;

constexpr std::size_t most_dependencies = 1000;
constexpr std::size_t most_with_aftercorr = 10;  // as these are weighed for each task

Result<Dependency> on_job(Awaited awaited, std::string_view name) {
  const std::size_t mark = name.find('_');
  const Result<std::int64_t> id = parse_integer(name.substr(0, mark));
  if (!id || *id < 1) {
    return fail(Fault::invalid, "{} is not a job's id, such as 12, or 12_3 for an array's task",
                in_quotes(name));
  }
  Dependency dependency{awaited, WorkloadId{*id}};
  if (mark != std::string_view::npos && name.substr(mark) != "_*") {
    dependency.index = TRY(parse_count(name.substr(mark + 1), 0, INT32_MAX));
  }
  return dependency;
}

Result<> add_clause(std::string_view clause, std::vector<Dependency>& each) {
  std::span<const std::string_view> ids;
  const std::vector<std::string_view> parts = split(clause, ':');
  Awaited awaited = Awaited::afterany;
  if (!parts.empty()) {
    const bool bare = parts[0].front() >= '0' && parts[0].front() <= '9';
    // Whoever writes `afterok:1,2` wants both to succeed.
    if (bare && !each.empty() && each.back().awaited != Awaited::singleton) {
      awaited = each.back().awaited;
    }
    if (!bare) awaited = TRY(parse_word<Awaited>(lower_case(parts[0])));
    ids = std::span(parts).subspan(bare ? 0 : 1);
  }
  if (ids.empty() != (awaited == Awaited::singleton)) {
    return fail(Fault::invalid, "{} is neither TYPE:ID, such as afterok:12, nor singleton",
                in_quotes(clause));
  }
  if (ids.empty()) each.push_back({awaited});
  for (const std::string_view id : ids) each.push_back(TRY(on_job(awaited, id)));
  return {};
}

bool went_wrong(const TaskState& task) {
  return has_ended(task.state) && task.state != WorkloadState::succeeded;
}

// `whom` names the tasks, which are one job or a whole array.
Prospect prospect_of(Awaited awaited, std::span<const TaskState> tasks, const std::string& whom) {
  const bool must_succeed = awaited == Awaited::afterok || awaited == Awaited::aftercorr;
  const auto wrong = std::ranges::find_if(tasks, went_wrong);
  if (must_succeed && wrong != tasks.end()) {
    return {impossible,
            fmt::format("It waited for {} to succeed, but {} {}.", whom,
                        tasks.size() == 1 ? "that" : fmt::format("task {}", wrong->index),
                        wrong->state == WorkloadState::failed ? "failed" : "was cancelled")};
  }
  Prospect prospect;
  for (const TaskState& task : tasks) {
    const bool done =
        awaited == Awaited::after ? task.state != WorkloadState::waiting : has_ended(task.state);
    if (!done) prospect.hinges.push_back(task.id);
  }
  if (prospect.hinges.empty()) {
    if (awaited != Awaited::afternotok || wrong != tasks.end()) return prospect;
    return {impossible, fmt::format("It waited for {} to fail, but that succeeded.", whom)};
  }
  const char* event = awaited == Awaited::after ? "start" : "end";
  if (awaited == Awaited::afternotok) event = "fail";
  prospect.is = Prospect::Is::awaited;
  prospect.reason =
      fmt::format("It waits for {} to {} ({}).", whom, must_succeed ? "succeed" : event,
                  tasks.size() == 1
                      ? fmt::format("that is {}", to_word(tasks[0].state))
                      : fmt::format("{} of {} tasks to go", prospect.hinges.size(), tasks.size()));
  return prospect;
}

}  // namespace

bool Dependencies::differ_by_task() const {
  return std::ranges::count(each, Awaited::aftercorr, &Dependency::awaited) > 0;
}

Result<Dependencies> parse_dependencies(std::string_view text) {
  Dependencies dependencies{.any = text.contains('?')};
  if (dependencies.any && text.contains(',')) {
    return fail(Fault::invalid, "{} has both , (all) and ? (any); use one", in_quotes(text));
  }
  for (const std::string_view clause : split(text, dependencies.any ? '?' : ',')) {
    TRY(add_clause(clause, dependencies.each));
  }
  const std::size_t most = dependencies.differ_by_task() ? most_with_aftercorr : most_dependencies;
  if (dependencies.each.empty() || dependencies.each.size() > most) {
    return fail(Fault::invalid, "{} names {} jobs, and must name 1 to {}, as in afterok:12",
                in_quotes(text), dependencies.each.size(), most);
  }
  return dependencies;
}

Result<Prospect> Precedents::prospect(const Dependencies& dependencies, WorkloadId own,
                                      std::optional<int> index) {
  std::optional<Prospect> deciding;
  std::vector<WorkloadId> hinges;
  for (const Dependency& dependency : dependencies.each) {
    Prospect one = TRY(prospect(dependency, own, index));
    hinges.insert(hinges.end(), one.hinges.begin(), one.hinges.end());
    if (!deciding || (dependencies.any ? one.is > deciding->is : one.is < deciding->is)) {
      deciding = std::move(one);
    }
  }
  if (deciding) deciding->hinges = std::move(hinges);
  return deciding.value_or(Prospect{});
}

Result<Prospect> Precedents::prospect(const Dependency& dependency, WorkloadId own,
                                      std::optional<int> index) {
  const WorkloadId on = dependency.on;
  if (!arrays_.contains(on)) arrays_[on] = TRY(with_stage_outs(TRY(tasks_of(transaction_, on))));
  const std::vector<TaskState>& tasks = arrays_[on];
  if (dependency.index || dependency.awaited != Awaited::aftercorr) index = dependency.index;
  const auto task = std::ranges::lower_bound(tasks, index.value_or(-1), {}, &TaskState::index);
  if (task != tasks.end() && task->index == index) {
    return prospect_of(dependency.awaited, {task, 1},
                       fmt::format("task {} of array {}", task->index, on.value));
  }
  if (dependency.index) {
    return fail(Fault::invalid, "there is no task {} in an array {}", *dependency.index, on.value);
  }
  const std::pair key(dependency.awaited, on);
  if (wholes_.contains(key)) return wholes_[key];
  Prospect whole =
      TRY(dependency.awaited == Awaited::singleton ? singleton(own) : as_a_whole(dependency));
  wholes_[key] = {whole.is, whole.reason};
  return whole;
}

Result<Prospect> Precedents::as_a_whole(const Dependency& dependency) {
  const WorkloadId on = dependency.on;
  if (const std::vector<TaskState>& tasks = arrays_[on]; !tasks.empty()) {
    return prospect_of(dependency.awaited, tasks, fmt::format("array {}", on.value));
  }
  const TaskState job{.id = on, .state = TRY(find_workload(transaction_, on)).state};
  return prospect_of(dependency.awaited, TRY(with_stage_outs({job})),
                     fmt::format("workload {}", on.value));
}

// For those who wait for it, a job has not ended until its results are where they belong.
Result<std::vector<TaskState>> Precedents::with_stage_outs(std::vector<TaskState> tasks) {
  if (tasks.empty()) return tasks;
  const std::set<WorkloadId> staging = TRY(awaiting_stage_out(transaction_));
  const auto [first, last] = std::ranges::minmax(tasks, {}, &TaskState::id);
  const std::set<WorkloadId> lost = TRY(without_results(transaction_, first.id, last.id));
  for (TaskState& task : tasks) {
    if (task.state == WorkloadState::succeeded && lost.contains(task.id))
      task.state = WorkloadState::failed;
    if (staging.contains(task.id)) task.state = WorkloadState::stopping;
  }
  return tasks;
}

Result<Prospect> Precedents::singleton(WorkloadId own) {
  const store::Rows earlier = TRY(transaction_.db.query(
      "SELECT other.id FROM workloads own, workloads other WHERE own.id = $1 AND other.id < $1 AND "
      "other.ended_at IS NULL AND other.user_name = own.user_name AND other.name = own.name "
      "ORDER BY other.id DESC LIMIT 1",
      {own.value}));
  if (earlier.empty()) return Prospect{};
  const WorkloadId other{earlier[0].integer(0)};
  return Prospect{awaited,
                  fmt::format("It waits for workload {}, of the same name, to end.", other.value),
                  {other}};
}

}  // namespace tenure::platform
