#pragma once

// A job's file system, as people see it.

#include "base/ids.hpp"
#include "scratch/life.hpp"
#include "scratch/progress.hpp"
#include "site/scratch.hpp"

namespace tenure::platform {

struct Transaction;
struct ScratchRecord;

struct ScratchDisk {
  std::string server;
  std::string path;
};
BOOST_DESCRIBE_STRUCT(ScratchDisk, (), (server, path))

// What anyone may know of it.
struct ScratchSummary {
  std::int64_t id = 0;
  std::optional<WorkloadId> workload;
  std::optional<std::int64_t> slurm_job;
  std::string user;  // or else its Unix account
  scratch::Phase phase = scratch::Phase::waiting;
  std::optional<scratch::StagingProgress> stage_in;
  std::optional<scratch::StagingProgress> stage_out;
};
BOOST_DESCRIBE_STRUCT(ScratchSummary, (),
                      (id, workload, slurm_job, user, phase, stage_in, stage_out))

struct JobScratch : ScratchSummary {
  std::string name;
  std::string pool;
  std::optional<site::ScratchType> type;  // once it has disks
  Bytes capacity;                         // as asked for
  std::vector<ScratchDisk> disks;
  std::vector<std::string> clients;
  std::string status;                  // in sentences
  std::optional<std::string> trouble;  // why its step is being tried again
  std::optional<std::string> failure;  // why it could not be had, or be staged out
  std::vector<std::string> notes;
  Time asked_at{};
  std::optional<Time> ended_at;
};
BOOST_DESCRIBE_STRUCT(JobScratch, (ScratchSummary),
                      (name, pool, type, capacity, disks, clients, status, trouble, failure, notes,
                       asked_at, ended_at))

ScratchSummary summary_of(const ScratchRecord& record);
Result<JobScratch> shown(const Transaction& transaction, const ScratchRecord& record);

}  // namespace tenure::platform
