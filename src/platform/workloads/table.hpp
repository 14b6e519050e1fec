#pragma once

// Workloads in the store. An id that is not there is `Fault::not_found`.

#include "platform/context.hpp"
#include "platform/records.hpp"
#include "platform/workloads/submission.hpp"
#include "platform/workloads/workload.hpp"
#include "scratch/wish.hpp"

namespace tenure::platform {

// What people gave that the scheduler has no use for.
struct Job {
  std::vector<std::string> command;
  Size size;           // as asked for, so that a resize works out the defaults afresh
  bool named = false;  // by its submitter, and not after its program
  std::optional<std::string> script_name;
  std::vector<std::string> notes;
  std::optional<ArrayTask> array;
  std::optional<std::string> dependency;
  std::optional<Time> held_since;  // the scheduler learns of held work only later
  Nature nature;
  std::optional<Judgement> length;
  std::optional<std::string> cancelled_because;  // if no person did that
  std::optional<std::string> image;
  std::optional<scratch::Wish> wish;
  std::optional<std::int64_t> scratch;  // the one that was made for its present run
};
BOOST_DESCRIBE_STRUCT(Job, (),
                      (command, size, named, script_name, notes, array, dependency, held_since,
                       nature, length, cancelled_because, image, wish, scratch))

struct WorkloadFilter : Page {
  std::optional<bool> all;  // ended workloads too
  std::optional<WorkloadState> state;
  std::optional<std::string> user;
  std::optional<std::string> project;
  std::optional<std::string> group;
  std::optional<std::string> pool;
  std::optional<scheduler::Kind> kind;
  std::optional<WorkloadId> array;
  std::optional<bool> newest_first;  // `after` then leads to older ones
};
BOOST_DESCRIBE_STRUCT(WorkloadFilter, (Page),
                      (all, state, user, project, group, pool, kind, array, newest_first))

Result<Workload> find_workload(const Transaction& transaction, WorkloadId id);
// Oldest first; only those over which the caller holds the request's permission.
Result<std::vector<Workload>> list_workloads(const Read& read, const WorkloadFilter& filter);

Result<std::string> name_of(const Transaction& transaction, WorkloadId id);
// How many are in each state short of an end.
Result<std::map<WorkloadState, std::int64_t>> count_live(const Transaction& transaction);

Result<WorkloadId> next_workload_id(const Transaction& transaction);
// Makes a new workload's row, with what `job` adds to the submission. The scheduler's record must
// be saved before the commit.
Result<WorkloadId> insert_workload(const Transaction& transaction, const Submission& submission,
                                   Job job = {});

Result<Job> job_of(const Transaction& transaction, WorkloadId id);
Result<> save_job(const Transaction& transaction, WorkloadId id, const Job& job);
Result<Surroundings> surroundings_of(const Transaction& transaction, WorkloadId id);

Result<scheduler::Workload> record_of(const Transaction& transaction, WorkloadId id);
// Those that the scheduler has, so not the held ones.
Result<std::vector<scheduler::Workload>> live_records(const Transaction& transaction);
// Also sets the state that people see, from the record and its attempt.
Result<> save_record(const Transaction& transaction, const scheduler::Workload& record,
                     bool simulated);
Result<> mark_running(const Transaction& transaction, WorkloadId id);

}  // namespace tenure::platform
