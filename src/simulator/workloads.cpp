#include "simulator/workloads.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tenure::simulator {
namespace {

constexpr Duration latest_arrival = std::chrono::days{36'525};

scheduler::Request request_of(const WorkloadEntry& entry, std::string group) {
  scheduler::Request request{.project = entry.project.value_or(""),
                             .group = std::move(group),
                             .user = entry.user.value_or(""),
                             .pool = entry.pool.value_or(""),
                             .queue = entry.queue.value_or(""),
                             .protected_ = entry.protected_,
                             .gpus = entry.gpus.value_or(MilliGpu{}),
                             .cpus = entry.cpus.value_or(MilliCpu{}),
                             .memory = entry.memory.value_or(Bytes{}),
                             .gpu_memory = entry.gpu_memory.value_or(Bytes{}),
                             .time_limit = entry.time_limit,
                             .expected_run = entry.expected_run,
                             .grace = entry.grace,
                             .auto_queue = entry.auto_queue};
  request.kind = entry.kind.value_or(request.kind);
  request.tier = entry.tier.value_or(request.tier);
  request.urgency = entry.urgency.value_or(request.urgency);
  request.workers = entry.workers.value_or(request.workers);
  for (const std::string& model : entry.models) {
    if (std::ranges::count(request.models, model) == 0) request.models.push_back(model);
  }
  return request;
}

}  // namespace

Workloads::Workloads(const scheduler::Site& site)
    : pools_(site::names_of(site.pools)),
      queues_(site::names_of(site.queues)),
      groups_(site::names_of(site.groups)),
      projects_(site::names_of(site.projects)) {
  queues_.emplace(scheduler::default_queue);
  for (const scheduler::Project& project : site.projects) owners_[project.name] = project.group;
}

Result<std::string> Workloads::group_of(const WorkloadEntry& entry, const site::At& at) const {
  if (entry.group) TRY((at / "group").known("group", *entry.group, groups_));
  if (!entry.project) {
    if (entry.group) return *entry.group;
    return at.fail("a workload needs a 'project' or a 'group'");
  }
  TRY((at / "project").known("project", *entry.project, projects_));
  const std::string& owner = owners_.at(*entry.project);
  if (entry.group.value_or(owner) == owner) return owner;
  return (at / "group")
      .fail("project {} belongs to {}, not to {}", in_quotes(*entry.project), in_quotes(owner),
            in_quotes(*entry.group));
}

Result<> Workloads::add(const WorkloadEntry& entry, const site::At& at) {
  if (entry.id.empty()) return (at / "id").fail("it cannot be empty");
  TRY((at / "id").label(entry.id));
  if (entry.user) TRY((at / "user").label(*entry.user));
  if (entry.pool) TRY((at / "pool").known("pool", *entry.pool, pools_));
  if (entry.queue) TRY((at / "queue").known("queue", *entry.queue, queues_));
  TRY((at / "models").labels(entry.models));
  Job job{.at = entry.at.value_or(Duration{}),
          .duration = entry.duration,
          .stop_takes = entry.stop_takes.value_or(Duration{}),
          .request = request_of(entry, TRY(group_of(entry, at)))};
  TRY(at.locate(scheduler::check_form(job.request)));

  const int count = entry.count.value_or(1);
  const Duration every = entry.every.value_or(Duration{});
  TRY((at / "count").within(count, 1, most_jobs));
  if (jobs_.size() + count > most_jobs) return at.fail("workloads pass the limit of {}", most_jobs);
  if (job.at + (count - 1) * every > latest_arrival) {
    return (at / "every").fail("the last copy would arrive past the limit of 100 years");
  }
  for (int copy = 1; copy <= count; ++copy, job.at += every) {
    job.name = entry.count ? entry.id + std::to_string(copy) : entry.id;
    jobs_.push_back(job);
  }
  return {};
}

std::vector<Job> Workloads::by_time() && {
  if (!std::ranges::is_sorted(jobs_, {}, &Job::at)) std::ranges::stable_sort(jobs_, {}, &Job::at);
  return std::move(jobs_);
}

}  // namespace tenure::simulator
