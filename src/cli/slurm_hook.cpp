#include <pwd.h>
#include <sys/prctl.h>

#include <csignal>
#include <thread>

#include <fcntl.h>
#include "backends/local/system.hpp"
#include "base/file.hpp"
#include "base/nearest.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/saved_login.hpp"
#include "cli/scratch_text.hpp"
#include "cli/squeue.hpp"
#include "cli/subjects.hpp"
#include "platform/scratch/of_slurm.hpp"

namespace tenure::cli {
namespace {

using namespace std::chrono_literals;
using platform::JobScratch;
using scratch::Goal;
using scratch::Phase;
using Words = std::vector<std::string>;

constexpr Bytes largest_script{std::int64_t{16} << 20};
constexpr Bytes largest_token{4096};
// slurmctld holds its locks while it waits for some hooks.
constexpr std::chrono::seconds quick{5};

// Only comments can matter. The rest may be large, or no text at all, so each of its lines is cut
// down to a command that does nothing.
Result<std::string> comments_of(const std::string& file) {
  const std::string script = TRY(read_file(file, largest_script));
  std::string kept;
  std::size_t matters = 0;
  bool is_header = true;
  for (const auto piece : std::views::split(script, '\n')) {
    const std::string_view one(piece.begin(), piece.end());
    is_header = is_header && (trimmed(one).empty() || trimmed(one).starts_with('#'));
    const bool is_kept = is_header || one.starts_with("#DW ");
    kept += is_kept ? repaired_utf8(one) + '\n' : ":\n";
    if (is_kept) matters = kept.size();
  }
  return kept.substr(0, matters);
}

// Slurm waits for a hook until its pipes are closed, so the process that goes on holds none.
void in_background(const std::function<void()>& work) {
  if (fork() != 0) return;
  setsid();
  const Fd nothing(open("/dev/null", O_RDWR));
  if (backends::start_afresh({*nothing, *nothing, *nothing})) work();
  _exit(0);
}

class Hooks {
 public:
  Hooks(Login login, Words words) : login_(std::move(login)), words_(std::move(words)) {}

  Result<std::string> check() {
    const platform::SlurmScript script{TRY(comments_of(word(0)))};
    const std::string reply = TRY(send_once({"POST", "/slurm/checks", to_json_text(script)}));
    const auto found = TRY(read_reply<platform::SlurmCheck>(reply));
    return fmt::format("{}\n{}", found.default_pool.value_or(""), fmt::join(found.notes, "\n"));
  }

  // Slurm calls this one every half minute.
  Result<std::string> pools() {
    in_background([this] { std::ignore = finish_those_that_slurm_forgot(); });
    return send_once({"GET", "/slurm/pools"});
  }

  Result<std::string> setup() {
    const passwd* entry = getpwuid(TRY(parse_integer(word(1))));
    if (entry == nullptr) return fail(Fault::not_found, "no Unix account has the id {}", word(1));
    platform::SlurmSetup terms{
        {TRY(comments_of(word(3)))}, entry->pw_name, TRY(parse_integer(word(2)))};
    if (const auto task = from_squeue(word(0), "%i"); task && task->contains('_'))
      terms.task = *task;
    TRY(insist({"PUT", path(), to_json_text(terms)}));
    return "";
  }

  Result<std::string> data_in() { return succeeds_in(Phase::ready); }

  // It asks no server, since Slurm could not start the job without an answer.
  Result<std::string> paths() {
    const std::string folder = platform::folder_of_slurm_job(TRY(parse_integer(word(0))));
    return fmt::format("{}={}", scratch::path_variable, scratch::client_folder(folder));
  }

  Result<std::string> pre_run() {
    const std::string list = TRY(from_squeue(word(0), "%N"));
    const std::string hosts =
        TRY(ask_slurm({"sinfo", "--all", "--noheader", "--Node", "--format=%o", "--nodes", list}));
    const std::vector<std::string_view> lines = split(hosts, '\n');
    const std::set<std::string> nodes(lines.begin(), lines.end());
    TRY(aim({Goal::run, {nodes.begin(), nodes.end()}}));
    return succeeds_in(Phase::mounted);
  }

  // It does not wait: past this hook's time limit, Slurm would never ask for the stage-out.
  Result<std::string> post_run() {
    std::ignore =
        send_once({"PUT", path() + "/goal", to_json_text(platform::SlurmGoal{Goal::prepare})});
    return "";
  }

  // Only a failure of this hook gets a reason into squeue.
  Result<std::string> data_out() {
    TRY(aim({Goal::finish}));
    const JobScratch now = TRY(await([](Phase phase) { return phase >= Phase::kept; }));
    // A requeued job runs again with a new one, beside that which is kept.
    if (now.phase != Phase::kept || from_squeue(word(0), "%T") == "PENDING") return "";
    in_background([&] { end_job_after_retry(now.id); });
    return fail(Fault::refused, "{}", now.status);
  }

  // Slurm also tears down jobs that Tenure has never heard of.
  Result<std::string> teardown() {
    const Result<> aimed =
        aim({.goal = word(1) == "true" ? Goal::discard : Goal::finish, .last = true});
    if (!aimed && aimed.error().message.ends_with("has no scratch")) return "";
    TRY(aimed);
    TRY(await([](Phase phase) { return phase == Phase::kept || phase == Phase::destroyed; }));
    return "";
  }

  Result<std::string> status() {
    if (words_.empty()) {
      return scratch_table(
          TRY(read_reply<std::vector<JobScratch>>(TRY(send_once({"GET", "/slurm/jobs"})))));
    }
    if (word(0) == "disks") {
      return topology_text(
          TRY(read_reply<platform::Topology>(TRY(send_once({"GET", "/scratch"})))));
    }
    const bool retries = word(0) == "retry";
    if (!parse_integer(word(retries ? 1 : 0))) {
      return fail(Fault::invalid, "bbstat takes nothing, JOB, `retry JOB` or `disks`");
    }
    const Call call = retries ? Call{"POST", path(1) + "/retry"} : Call{"GET", path()};
    return scratch_text(TRY(read_reply<JobScratch>(TRY(send_once(call)))));
  }

 private:
  [[nodiscard]] std::string word(std::size_t index) const {
    return index < words_.size() ? words_[index] : "";
  }
  [[nodiscard]] std::string path(std::size_t index = 0) const {
    return path_of("slurm/jobs", word(index));
  }

  [[nodiscard]] Result<std::string> send_once(Call call) const {
    call.patience = quick;
    return send_to(login_, call);
  }

  // A job must not fail because Tenure is being restarted. Slurm keeps the time.
  [[nodiscard]] Result<std::string> insist(const Call& call) const {
    for (;; std::this_thread::sleep_for(250ms)) {
      Result<std::string> reply = send_to(login_, call);
      if (reply || reply.error().fault != Fault::unavailable) return reply;
    }
  }

  [[nodiscard]] Result<> aim(const platform::SlurmGoal& goal) const {
    TRY(insist({"PUT", path() + "/goal", to_json_text(goal)}));
    return {};
  }

  // It skips a job's last hooks if the job ends before the plugin has first heard from Tenure,
  // gives up on them at their time limit, and may kill the teardown of one that is cancelled. To
  // finish loses nothing, since results are staged out. It may or may not go on counting their
  // disks.
  [[nodiscard]] Result<> finish_those_that_slurm_forgot() const {
    std::vector<std::string> jobs;
    std::set<std::string> unfinished;
    for (const JobScratch& one :
         TRY(read_reply<std::vector<JobScratch>>(TRY(send_once({"GET", "/slurm/jobs"}))))) {
      const bool is_unfinished = one.phase < Phase::staging_out;
      if (!is_unfinished && one.phase != Phase::destroyed) continue;
      jobs.push_back(std::to_string(one.slurm_job.value_or(0)));
      if (is_unfinished) unfinished.insert(jobs.back());
    }
    const std::vector<std::string> ended = TRY(ended_or_gone(jobs));
    if (ended.empty()) return {};
    const std::string buffers = TRY(ask_slurm({"scontrol", "show", "burst"}));
    for (const std::string& job : ended) {
      const platform::SlurmGoal goal{.goal = Goal::finish, .last = !has_buffer(buffers, job)};
      if (!unfinished.contains(job) && goal.last == false) continue;
      TRY(send_once({"PUT", path_of("slurm/jobs", job) + "/goal", to_json_text(goal)}));
    }
    return {};
  }

  [[nodiscard]] Result<JobScratch> await(bool (*is_reached)(Phase)) const {
    for (auto pause = 20ms;; pause = std::min(pause * 5 / 4, 2000ms)) {
      auto now = TRY(read_reply<JobScratch>(TRY(insist({"GET", path()}))));
      if (is_reached(now.phase)) return now;
      std::this_thread::sleep_for(pause);
    }
  }

  // Slurm never runs the hook again, and would keep the job and count its disks for ever.
  void end_job_after_retry(std::int64_t scratch) const {
    const Result<JobScratch> now =
        await([](Phase phase) { return phase < Phase::staging_out || phase > Phase::kept; });
    const Result<std::string> job = from_squeue(word(0), "%i");
    if (now && now->id == scratch && job) std::ignore = ask_slurm({"scancel", "--hurry", *job});
  }

  [[nodiscard]] Result<std::string> succeeds_in(Phase wanted) const {
    const JobScratch now =
        TRY(await(wanted == Phase::ready ? +[](Phase phase) { return phase >= Phase::ready; }
                                         : +[](Phase phase) { return phase >= Phase::mounted; }));
    if (now.phase == wanted) return "";
    return fail(Fault::refused, "{}", now.status);
  }

  Login login_;
  Words words_;
};

Result<std::string> run_hook(const Arguments& arguments) {
  static const std::map<std::string_view, Result<std::string> (Hooks::*)()> hooks{
      {"check", &Hooks::check},       {"pools", &Hooks::pools},
      {"setup", &Hooks::setup},       {"data_in", &Hooks::data_in},
      {"paths", &Hooks::paths},       {"pre_run", &Hooks::pre_run},
      {"post_run", &Hooks::post_run}, {"data_out", &Hooks::data_out},
      {"teardown", &Hooks::teardown}, {"status", &Hooks::status}};
  Words words = arguments.all("HOOK");
  const auto hook = hooks.find(words.at(0));
  if (hook == hooks.end()) return fail(Fault::invalid, "there is no hook {}", in_quotes(words[0]));
  words.erase(words.begin());
  Login login = TRY(current_login());
  if (const auto file = arguments.find("--token-file")) {
    login.token = trimmed(TRY(read_file(*file, largest_token)));
  }
  return (Hooks(std::move(login), std::move(words)).*hook->second)();
}

// Lua 5.1 cannot see an exit status, so the last line says how it went.
Result<int> hook(const Arguments& arguments) {
  // One that outlived slurmctld could set up a job that the next slurmctld has torn down.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const Result<std::string> answer = run_hook(arguments);
  fmt::print("{}\n{}\n", answer ? *answer : answer.error().message, answer ? "ok" : "failed");
  return answer ? 0 : 1;
}

}  // namespace

Command slurm_hook_command() {
  return {"slurm hook",
          "Do what one of Slurm's hooks asks; the shipped Lua scripts run this",
          {{"--token-file FILE", "Take the API token from this file"},
           {"HOOK...", "Its name and its arguments"}},
          {"tenure slurm hook -- pools"},
          hook};
}

}  // namespace tenure::cli
