#include "cli/squeue.hpp"

#include <array>

#include <map>
#include "base/contains.hpp"
#include "base/text.hpp"
#include "scratch/layout.hpp"
#include "scratch/shell.hpp"

namespace tenure::cli {
namespace {

constexpr std::array ends{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE",  "FAILED",
                          "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "STAGE_OUT", "TIMEOUT"};

// By the job's own id. An array's last task has the array's, which to squeue means all its tasks.
Result<std::map<std::string, std::string>> fields_of(const std::string& jobs,
                                                     std::string_view field) {
  const std::string rows = TRY(ask_slurm({"squeue", "--all", "--noheader", "--states=all",
                                          fmt::format("--format=%A {}", field), "--jobs", jobs}));
  std::map<std::string, std::string> fields;
  for (const std::string_view row : split(rows, '\n')) {
    const std::size_t space = row.find(' ');
    fields.emplace(row.substr(0, space), row.substr(space + 1));
  }
  return fields;
}

}  // namespace

Result<std::string> ask_slurm(const std::vector<std::string>& words) {
  return scratch::Shell(-1, std::chrono::minutes(1)).read(scratch::this_host, words);
}

Result<std::string> from_squeue(const std::string& job, std::string_view field) {
  const auto fields = TRY(fields_of(job, field));
  if (fields.contains(job)) return fields.at(job);
  return fail(Fault::not_found, "squeue does not show job {}", job);
}

Result<std::vector<std::string>> ended_or_gone(std::vector<std::string> jobs) {
  if (jobs.empty()) return jobs;
  // Given only one, squeue fails if it is gone.
  const auto states =
      TRY(fields_of(fmt::format("{},{}", jobs.front(), fmt::join(jobs, ",")), "%T"));
  std::erase_if(jobs, [&](const std::string& job) {
    return states.contains(job) && !contains(ends, states.at(job));
  });
  return jobs;
}

// A task of an array stands there as `JobID=16_2(18)`.
bool has_buffer(std::string_view buffers, const std::string& job) {
  return std::ranges::any_of(split(buffers, ' '), [&](std::string_view word) {
    return word == "JobID=" + job ||
           (word.starts_with("JobID=") && word.ends_with('(' + job + ')'));
  });
}

}  // namespace tenure::cli
