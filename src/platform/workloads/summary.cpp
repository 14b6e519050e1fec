#include "platform/workloads/summary.hpp"

#include "platform/clock.hpp"
#include "platform/workloads/filter.hpp"

namespace tenure::platform {
namespace {

// Users' text in a job has its quotes escaped, so it cannot match.
constexpr std::string_view select_summary = R"(
  SELECT id, name, project, user_name, state, standing, workers, gpus, evictions, submitted_at,
    simulated, (SELECT task_index FROM array_tasks WHERE workload_id = workloads.id),
    (SELECT hold_id FROM held_workloads WHERE workload_id = workloads.id),
    CASE WHEN job LIKE '%"held_since":%' THEN job END
  FROM workloads)";

// For a row that has not been saved since those columns were added.
Result<> fill_from_record(const Read& read, WorkloadSummary& summary) {
  const Workload whole = TRY(find_workload(read, summary.id));
  summary.standing = standing_of(whole);
  summary.workers = whole.workers;
  summary.gpus = whole.gpus;
  summary.evictions = whole.evictions;
  summary.submitted_at = whole.submitted_at;
  return {};
}

Result<> fill_from_columns(const store::Row& row, WorkloadSummary& summary) {
  if (!row.is_null(5)) summary.standing = TRY(parse_word<Standing>(row.text(5)));
  if (!row.is_null(12)) summary.standing = Standing::held;
  summary.workers = static_cast<int>(row.integer(6));
  summary.gpus = MilliGpu{row.integer(7)};
  summary.evictions = static_cast<int>(row.integer(8));
  summary.submitted_at = time_from(row.integer(9));
  if (row.is_null(13)) return {};
  summary.submitted_at =
      TRY(decode_record<Job>(row.text(13))).held_since.value_or(summary.submitted_at);
  return {};
}

}  // namespace

std::optional<Standing> standing_of(scheduler::Tier tier, WorkloadState state, bool express,
                                    bool guaranteed) {
  if (tier == scheduler::Tier::spot) return Standing::spot;
  if (tier == scheduler::Tier::on_demand) return Standing::on_demand;
  if (has_ended(state)) return std::nullopt;
  if (state != WorkloadState::waiting)
    return guaranteed ? Standing::guaranteed : Standing::borrowing;
  return express ? std::optional(Standing::express) : std::nullopt;
}

std::optional<Standing> standing_of(const Workload& workload) {
  if (workload.held) return Standing::held;
  return standing_of(workload.tier, workload.state, workload.express, workload.guaranteed);
}

Result<std::vector<WorkloadSummary>> list_summaries(const Read& read,
                                                    const WorkloadFilter& filter) {
  const store::Rows rows = TRY(rows_that_match(read, select_summary, filter));
  std::vector<WorkloadSummary> summaries;
  summaries.reserve(rows.size());
  for (const store::Row& row : rows) {
    WorkloadSummary& summary =
        summaries.emplace_back(WorkloadSummary{.id = {row.integer(0)},
                                               .name = row.text(1),
                                               .project = row.text(2),
                                               .user = row.text(3),
                                               .state = TRY(parse_word<WorkloadState>(row.text(4))),
                                               .simulated = row.integer(10) != 0});
    if (!row.is_null(11)) summary.task = static_cast<int>(row.integer(11));
    TRY(row.is_null(9) ? fill_from_record(read, summary) : fill_from_columns(row, summary));
  }
  return summaries;
}

}  // namespace tenure::platform
