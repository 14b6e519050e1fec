#include "api/subjects.hpp"
#include "platform/scratch/of_slurm.hpp"
#include "platform/scratch/steering.hpp"

namespace tenure::api {
namespace {

using platform::JobScratch;

constexpr Permission serve_slurm{"scratch.for_slurm"};

struct SlurmJobPath {
  std::int64_t job = 0;
};
BOOST_DESCRIBE_STRUCT(SlurmJobPath, (), (job))

Result<platform::SlurmCheck> check(const Read& read, const Body<platform::SlurmScript>& asked) {
  return platform::check_slurm_script(read, asked);
}

Result<JobScratch> get(const Read& read, const SlurmJobPath& path) {
  return shown(read, TRY(platform::scratch_of_slurm_job(read, path.job)));
}

Result<Later<JobScratch>> set_up(const Write& write, const SlurmJobPath& path,
                                 const Body<platform::SlurmSetup>& setup) {
  return at_once(TRY(shown(write, TRY(platform::set_up_slurm_job(write, path.job, setup)))));
}

Result<Later<JobScratch>> set_goal(const Write& write, const SlurmJobPath& path,
                                   const Body<platform::SlurmGoal>& wanted) {
  return at_once(TRY(shown(write, TRY(platform::aim_slurm_job(write, path.job, wanted)))));
}

Result<Later<JobScratch>> retry(const Write& write, const SlurmJobPath& path) {
  platform::ScratchRecord record = TRY(platform::scratch_of_slurm_job(write, path.job));
  TRY(platform::retry_stage_out(write, record));
  return at_once(TRY(shown(write, record)));
}

}  // namespace

Routes slurm_routes() {
  return {
      route({"POST", "/api/v1/slurm/checks", "checkSlurmScript", serve_slurm,
             "Refuse a script whose #DW lines could never be met; nothing is stored"},
            check),
      route({"GET", "/api/v1/slurm/pools", "listSlurmPools", serve_slurm,
             "The disk groups, as Slurm's burst buffer plugin counts them"},
            platform::slurm_pools),
      route({"GET", "/api/v1/slurm/jobs", "listSlurmJobs", serve_slurm,
             "The file systems of the jobs that Slurm has not torn down"},
            platform::slurm_jobs),
      route({"GET", "/api/v1/slurm/jobs/{job}", "getSlurmJob", serve_slurm,
             "The file system of one of Slurm's jobs"},
            get),
      route({"PUT", "/api/v1/slurm/jobs/{job}", "setUpSlurmJob", serve_slurm,
             "Have a file system built and filled for one of Slurm's jobs"},
            set_up),
      route({"PUT", "/api/v1/slurm/jobs/{job}/goal", "setSlurmJobGoal", serve_slurm,
             "Have it mounted, unmounted, staged out or discarded"},
            set_goal),
      route({"POST", "/api/v1/slurm/jobs/{job}/retry", "retrySlurmStageOut", serve_slurm,
             "Try its failed stage-out again"},
            retry),
  };
}

}  // namespace tenure::api
