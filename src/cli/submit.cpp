#include "cli/submit.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/script_file.hpp"
#include "cli/subjects.hpp"
#include "cli/volumes.hpp"
#include "cli/workload_text.hpp"

namespace tenure::cli {
namespace {

using platform::Submission;

const std::vector<Parameter> size_options{
    {"--gpus N", "GPUs for each worker: a whole number, or a fraction such as 0.25"},
    {"--cpus N", "CPUs for each worker (default: the node's share for its GPUs)"},
    {"--memory SIZE", "Memory for each worker, such as 16Gi (default: likewise)"},
    {"--gpu-memory SIZE", "A hard cap on each card's memory (default: elastic)"},
    {"--workers N", "Identical workers that start together (default: 1)"},
};

std::vector<Parameter> with_size(std::vector<Parameter> first, const std::vector<Parameter>& last) {
  first.insert(first.end(), size_options.begin(), size_options.end());
  first.insert(first.end(), last.begin(), last.end());
  return first;
}

Result<> check_utf8(std::string_view text) {
  if (is_utf8(text)) return {};
  return fail(Fault::invalid, "{} is not UTF-8, which a job's command and variables must be",
              in_quotes(text));
}

// The job gets this shell's folder and variables, but never the token.
std::optional<platform::Origin> origin() {
  std::error_code gone;
  platform::Origin here{.folder = std::filesystem::current_path(gone)};
  if (gone || !is_utf8(here.folder)) return std::nullopt;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view entry = *each;
    const std::size_t equals = entry.find('=');
    if (equals == 0 || equals == std::string_view::npos || !is_utf8(entry)) continue;
    here.environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  here.environment.erase("TENURE_TOKEN");
  return here;
}

Result<> read_command(const Arguments& arguments, Submission& submission) {
  submission.command = arguments.all("COMMAND");
  for (const std::string& word : submission.command) TRY(check_utf8(word));
  if (const auto word = arguments.find("SCRIPT")) {
    TRY(check_utf8(*word));
    TRY(take_script(*word, submission));
  }
  for (const std::string& entry : arguments.all("--env")) {
    TRY(check_utf8(entry));
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos) {
      return fail(Fault::invalid, "--env: {} is not NAME=VALUE", in_quotes(entry));
    }
    submission.environment[entry.substr(0, equals)] = entry.substr(equals + 1);
  }
  submission.origin = origin();
  return {};
}

std::string outlook_text(const api::Why& why, bool unprotected) {
  return explanation(why) + eviction_note(why, unprotected);
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print(stderr, "{}", line(note));
}

Result<int> submit(const Arguments& arguments) {
  const Submission submission = TRY(submission_of(arguments));
  const bool quota = submission.tier.value_or(scheduler::Tier::quota) == scheduler::Tier::quota;
  const bool unprotected = quota && !submission.protected_.value_or(false);
  if (arguments.has("--dry-run")) {
    return print_dry_run(arguments, {"POST", "/dry-runs", to_json_text(submission)}, unprotected);
  }
  if (submission.command.empty() && !submission.script) {
    return fail(Fault::invalid,
                "name a script, or a command to run after `--`: tenure submit -- python train.py");
  }
  const bool as_json = arguments.has("--json");
  const std::string body =
      TRY(send({"POST", as_json ? "/workloads" : "/workloads?why=true", to_json_text(submission)}));
  auto job = TRY(read_reply<api::Submitted>(body));
  print_notes(job.notes);
  if (as_json) {
    TRY(print_json(body));
    return 0;
  }
  fmt::print("{}\n", job.id.value);
  std::fflush(stdout);
  // A person also gets a forecast and suggestions, for which a script that submits many should not
  // wait. The job is in, so a failure here must not look like a failed submission.
  if (job.state == platform::WorkloadState::waiting && ::isatty(STDERR_FILENO) != 0) {
    const auto full = send({"GET", fmt::format("/workloads/{}/why", job.id.value)});
    if (auto why = read_reply<api::Why>(full.value_or(""))) job.why = *std::move(why);
  }
  if (job.why) fmt::print(stderr, "{}", outlook_text(*job.why, unprotected));
  // Only this verdict puts work at risk.
  if (job.length && job.length->verdict == platform::Length::short_) {
    fmt::print(stderr, "{}", length_note(job.length));
  }
  return 0;
}

Result<int> resize(const Arguments& arguments) {
  platform::Size size;
  TRY(read_size(arguments, size));
  const std::string path = TRY(workload_path(arguments));
  return show(arguments, {"POST", path + "/resize", to_json_text(size)}, workload_state);
}

}  // namespace

Result<> read_size(const Arguments& arguments, platform::Size& size) {
  TRY(read_option(arguments, "--gpus", size.gpus));
  TRY(read_option(arguments, "--cpus", size.cpus));
  TRY(read_option(arguments, "--memory", size.memory));
  TRY(read_option(arguments, "--gpu-memory", size.gpu_memory));
  return read_option(arguments, "--workers", size.workers);
}

Result<Submission> submission_of(const Arguments& arguments) {
  Submission submission;
  TRY(read_command(arguments, submission));
  TRY(read_size(arguments, submission));
  TRY(read_storage_options(arguments, submission));
  TRY(read_option(arguments, "--device-class", submission.device_class));
  TRY(read_option(arguments, "--image", submission.image));
  TRY(read_option(arguments, "--pull-secret", submission.pull_secret));
  TRY(read_option(arguments, "--name", submission.name));
  TRY(read_option(arguments, "--project", submission.project));
  TRY(read_option(arguments, "--pool", submission.pool));
  TRY(read_option(arguments, "--queue", submission.queue));
  TRY(read_option(arguments, "--tier", submission.tier));
  TRY(read_option(arguments, "--urgency", submission.urgency));
  TRY(read_option(arguments, "--time-limit", submission.time_limit));
  TRY(read_option(arguments, "--expected-run", submission.expected_run));
  TRY(read_option(arguments, "--length", submission.length));
  TRY(read_option(arguments, "--array", submission.array));
  TRY(read_option(arguments, "--dependency", submission.dependency));
  for (const std::string& id : arguments.all("--after")) {
    auto& all = submission.dependency;
    all = fmt::format("{}afterok:{}", all ? *all + "," : "", id);
  }
  TRY(read_option(arguments, "--grace", submission.grace));
  for (const std::string& list : arguments.all("--model")) {
    for (const std::string_view model : split(list, ',')) submission.models.emplace_back(model);
  }
  if (arguments.has("--protected")) submission.protected_ = true;
  if (arguments.has("--unprotected")) {
    if (submission.protected_) return fail(Fault::invalid, "choose --protected or --unprotected");
    submission.protected_ = false;
  }
  if (arguments.has("--auto-queue") || arguments.has("--max-wait") ||
      arguments.has("--max-requeues")) {
    auto& bounds = submission.auto_queue.emplace(std::chrono::hours{2}, 3);
    TRY(read_option(arguments, "--max-wait", bounds.max_wait));
    TRY(read_option(arguments, "--max-requeues", bounds.max_requeues));
  }
  return submission;
}

Result<int> print_dry_run(const Arguments& arguments, const Call& call, bool unprotected) {
  const std::string body = TRY(send(call));
  const auto why = TRY(read_reply<api::DryRun>(body));
  print_notes(why.notes);
  if (arguments.has("--json")) {
    TRY(print_json(body));
  } else {
    if (why.tasks) fmt::print("The array has {} tasks. Of the first:\n", *why.tasks);
    fmt::print("{}{}{}", outlook_text(why, unprotected), length_note(why.length),
               simulated_note(why.simulated));
  }
  return why.outlook == scheduler::Outlook::refused ? 1 : 0;
}

Command submit_command() {
  return {
      "submit",
      "Queue a job, and print its id",
      with_size(
          {{"[SCRIPT]", "A script, whose #SBATCH lines give what the options leave out"},
           {"[COMMAND...]", "Its arguments; or with no script, a program and its arguments"},
           {"--project NAME", "The project that it runs in (default: default)"}},
          with_storage_options(
              {{"--model NAME...", "A GPU model that will do (default: any)"},
               {"--device-class NAME",
                "On Kubernetes, one that `tenure cluster` lists (default: any)"},
               {"--image IMAGE", "On Kubernetes, the image that it runs in (default: the site's)"},
               {"--pull-secret NAME", "A secret that holds the login for the image's registry"},
               {"--name TEXT", "A name for people (default: the program's)"},
               {"--env NAME=VALUE...", "Set a variable for it"},
               {"--pool NAME", "The pool (default: the first that its group may use)"},
               {"--queue NAME", "The queue (default: default)"},
               {"--tier TIER", "quota (the default), spot or on_demand"},
               {"--urgency LEVEL", "low, normal (the default), high or critical"},
               {"--protected", "Take no loan, so that no group reclaims it; it may wait longer"},
               {"--unprotected", "Take loans (the default for jobs)"},
               {"--time-limit DURATION", "End it after this long, such as 90m"},
               {"--expected-run DURATION", "How long it should take; this ends nothing"},
               {"--length WORD", "long or short, in place of the server's judgement"},
               {"--array TASKS",
                "A job for each index: 0-99, 1,3,5-9:2, or 0-99%4 for 4 at a time"},
               {"--after ID...", "Wait until this job, or all of this array, has succeeded"},
               {"--dependency LIST", "Wait for others as in Slurm, such as afterany:12"},
               {"--grace DURATION", "Time to leave after notice (default: the pool's)"},
               {"--auto-queue", "For Spot: wait for room, and again after an eviction"},
               {"--max-wait HOURS", "With auto-queue, the longest stay: 1h to 12h (default: 2h)"},
               {"--max-requeues N", "With auto-queue, 0 to 3 (default: 3)"},
               {"--dry-run", "Only say what would happen; exit with 1 if it would be refused"},
               json_flag})),
      {"tenure submit --project llm --gpus 2 -- python train.py --epochs 3",
       "tenure submit --project llm train.sh -- --lr 0.01",
       "tenure submit --array 0-99%4 --after 41 sweep.sh",
       "tenure submit --gpus 0.25 --gpu-memory 10Gi --time-limit 30m -- ./eval.sh",
       "tenure submit --gpus 4 --tier spot --auto-queue -- python sweep.py",
       "tenure submit --project llm --gpus 8 --dry-run"},
      submit};
}

Command resize_command() {
  return {"resize",
          "Run a workload again at another size",
          with_size({workload_argument}, {json_flag}),
          {"tenure resize 42 --gpus 4", "tenure resize 42 --memory 64Gi"},
          resize};
}

}  // namespace tenure::cli
