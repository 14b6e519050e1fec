#include "api/subjects.hpp"
#include "platform/scratch/environments.hpp"
#include "platform/scratch/steering.hpp"
#include "platform/scratch/topology.hpp"
#include "platform/storage/doors.hpp"

namespace tenure::api {
namespace {

using platform::JobScratch;
using platform::Topology;

constexpr Permission read_topology{"scratch.read"};
constexpr Permission manage_scratch{"scratch.manage"};
constexpr Permission follow_scratch{"scratch.follow"};
constexpr Permission steer_scratch{"scratch.steer"};

struct EnvironmentPath {
  std::string environment;
};
BOOST_DESCRIBE_STRUCT(EnvironmentPath, (), (environment))

struct ScratchPath {
  std::int64_t scratch = 0;
};
BOOST_DESCRIBE_STRUCT(ScratchPath, (), (scratch))

Result<Topology> topology(const Read& read) { return platform::topology(read); }

Result<Topology> afterwards(const Steps& steps) {
  return platform::read_as<Topology>(steps.platform, steps.access, topology);
}

template <Result<> (*Change)(const Steps&, const std::string&)>
Result<Topology> change(const Steps& steps, const EnvironmentPath& path) {
  TRY(Change(steps, path.environment));
  return afterwards(steps);
}

Result<Later<Topology>> remove(const Write& write, const EnvironmentPath& path) {
  TRY(platform::delete_environment(write, path.environment));
  return at_once(TRY(topology(write)));
}

Result<Topology> wipe(const Steps& steps, const Body<platform::ScratchDisk>& disk) {
  TRY(platform::wipe_disk(steps, disk));
  return afterwards(steps);
}

Result<JobScratch> get(const Read& read, const ScratchPath& path) {
  return shown(read, TRY(platform::reach_scratch(read, path.scratch)));
}

template <Result<> (*Steer)(const Write&, platform::ScratchRecord&)>
Result<Later<JobScratch>> steer(const Write& write, const ScratchPath& path) {
  platform::ScratchRecord record = TRY(platform::reach_scratch(write, path.scratch));
  TRY(Steer(write, record));
  return at_once(TRY(shown(write, record)));
}

Result<Later<JobScratch>> salvage(const Write& write, const ScratchPath& path,
                                  const Body<platform::Salvage>& asked) {
  platform::ScratchRecord record = TRY(platform::reach_scratch(write, path.scratch));
  TRY(platform::salvage_scratch(write, record, asked));
  return at_once(TRY(shown(write, record)));
}

}  // namespace

Routes scratch_routes() {
  using platform::filtered;
  return {
      route({"GET", "/api/v1/scratch", "getScratchTopology", read_topology,
             "Environments, their servers, disk groups and disks, and the job that holds each"},
            topology),
      route({"POST", "/api/v1/scratch/environments/{environment}/start", "startScratchEnvironment",
             manage_scratch, "Examine an environment's servers and disks, and let jobs have them"},
            change<platform::start_environment>),
      route({"POST", "/api/v1/scratch/environments/{environment}/stop", "stopScratchEnvironment",
             manage_scratch, "Build no more file systems in an environment"},
            change<platform::stop_environment>),
      route({"DELETE", "/api/v1/scratch/environments/{environment}", "deleteScratchEnvironment",
             manage_scratch, "Take a stopped environment out of the site"},
            remove),
      route({"POST", "/api/v1/scratch/wipes", "wipeScratchDisk", manage_scratch,
             "Remove the signatures from a disk that was refused, which loses what is on it"},
            wipe),

      route({"GET", "/api/v1/scratch/file-systems", "listScratch", filtered(follow_scratch),
             "Jobs' file systems, oldest first"},
            platform::list_scratch),
      route({"GET", "/api/v1/scratch/file-systems/{scratch}", "getScratch",
             filtered(follow_scratch), "A job's file system, with its progress"},
            get),
      route({"POST", "/api/v1/scratch/file-systems/{scratch}/retry", "retryStageOut",
             filtered(steer_scratch), "Try a failed stage-out again"},
            steer<platform::retry_stage_out>),
      route(
          {"POST", "/api/v1/scratch/file-systems/{scratch}/salvage", "salvageScratch",
           filtered(steer_scratch), "After a failed stage-out, copy all that it holds to a folder"},
          salvage),
      route({"POST", "/api/v1/scratch/file-systems/{scratch}/release", "releaseScratch",
             filtered(steer_scratch), "Destroy an ended job's file system without staging it out"},
            steer<platform::release_scratch>),
  };
}

}  // namespace tenure::api
