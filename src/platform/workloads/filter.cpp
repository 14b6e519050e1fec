#include "platform/workloads/filter.hpp"

namespace tenure::platform {

Result<store::Rows> rows_that_match(const Read& read, std::string_view select,
                                    const WorkloadFilter& filter) {
  const bool with_ended = filter.all.value_or(filter.state && has_ended(*filter.state));
  const std::string reach = TRY(within_reach(
      read, read.caller, read.access.permission,
      {"workloads.project", "workloads.group_name", "workloads.pool", "workloads.user_name"},
      "$8"));
  const bool backwards = filter.newest_first.value_or(false);
  std::string only = with_ended ? "" : "AND ended_at IS NULL";
  // Users' text in a record has its quotes escaped, so it cannot match.
  if (filter.kind)
    only += fmt::format(R"( AND record LIKE '%"kind":"{}"%')", to_word(*filter.kind));
  if (filter.array) {
    only += fmt::format(" AND id IN (SELECT workload_id FROM array_tasks WHERE array_id = {})",
                        filter.array->value);
  }
  const std::string sql = fmt::format(
      "{} WHERE id {} $1 {} AND $3 IN ('', state) AND $4 IN ('', user_name) AND $5 IN ('', "
      "project) "
      "AND $6 IN ('', group_name) AND $7 IN ('', pool) AND {} ORDER BY id {} LIMIT $2",
      select, backwards ? "<" : ">", only, reach, backwards ? "DESC" : "");
  const std::int64_t size = TRY(filter.size());
  const store::Values values{filter.after.value_or(backwards ? INT64_MAX : 0),
                             size,
                             std::string(filter.state ? to_word(*filter.state) : ""),
                             filter.user.value_or(""),
                             filter.project.value_or(""),
                             filter.group.value_or(""),
                             filter.pool.value_or(""),
                             read.caller.name};
  return read.db.query(sql, values);
}

}  // namespace tenure::platform
