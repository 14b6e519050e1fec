#include "platform/scratch/steering.hpp"

#include "platform/live.hpp"
#include "platform/scratch/directives.hpp"
#include "platform/scratch/of_workloads.hpp"

namespace tenure::platform {

Result<std::vector<JobScratch>> list_scratch(const Read& read, const ScratchFilter& filter) {
  const std::string reach = TRY(within_reach(
      read, read.caller, read.access.permission,
      {"coalesce(w.project, '')", "coalesce(w.group_name, '')", {}, "s.user_name"}, "$3"));
  const std::string sql = fmt::format(
      "SELECT s.record FROM scratch s LEFT JOIN workloads w ON w.id = s.workload_id "
      "WHERE s.id > $1 {} AND {} ORDER BY s.id LIMIT $2",
      filter.all.value_or(false) ? "" : "AND s.phase <> 'destroyed'", reach);
  const std::int64_t size = TRY(filter.size());
  std::vector<JobScratch> list;
  for (const ScratchRecord& record : TRY(query_records<ScratchRecord>(
           read, sql, {filter.after.value_or(0), size, read.caller.name}))) {
    list.push_back(TRY(shown(read, record)));
  }
  return list;
}

Result<ScratchRecord> reach_scratch(const Read& read, std::int64_t id) {
  ScratchRecord record = TRY(find_scratch(read, id));
  TRY(authorize(read, read.caller, {read.access.permission.name},
                {.workload = record.workload, .user = record.user}));
  return record;
}

Result<> change_scratch(const Write& write, ScratchRecord& record) {
  TRY(save_scratch(write, record));
  write.live.news().note("scratch");
  if (!record.workload) return {};
  write.live.news().note("workloads");
  write.live.holds().reconsider(*record.workload);
  return {};
}

Result<> retry_stage_out(const Write& write, ScratchRecord& record) {
  if (record.life.phase != scratch::Phase::kept) {
    return fail(Fault::conflict, "scratch {} is {}, and has no failed stage-out to retry",
                record.id, to_word(record.life.phase));
  }
  record.life.retry();
  record.failure.reset();
  return change_scratch(write, record);
}

Result<> salvage_scratch(const Write& write, ScratchRecord& record, const Salvage& salvage) {
  if (record.user != write.caller.name && !TRY(holds(write, write.caller, {"scratch.manage"}))) {
    return fail(Fault::forbidden,
                "it is copied with its owner's rights, so only they may say where to");
  }
  record.wish.stage_out = {
      {.outside = TRY(outside_path("the folder", salvage.to)), .is_folder = true}};
  if (record.workload) TRY(volumes_for(write, *record.workload, record.wish.stage_out, true));
  return retry_stage_out(write, record);
}

// Only an admin can know that Slurm has gone for good.
Result<> release_scratch(const Write& write, ScratchRecord& record) {
  if (!record.life.is_ending() &&
      (record.workload || !TRY(holds(write, write.caller, {"scratch.manage"})))) {
    return fail(Fault::conflict, "the job of scratch {} has not ended; cancel that", record.id);
  }
  if (!record.life.may_hold_results()) {
    return fail(Fault::conflict, "scratch {} is {} already", record.id, to_word(record.life.phase));
  }
  record.life.aim_at(scratch::Goal::discard);
  record.failure =
      fmt::format("{} released its scratch before it was staged out.", write.caller.name);
  return change_scratch(write, record);
}

}  // namespace tenure::platform
