#include <thread>

#include "cli/arrays.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "cli/workload_text.hpp"

namespace tenure::cli {
namespace {

using namespace std::chrono_literals;
using platform::Workload;

// Lets a command that follows a workload sit out a restart of the server, as the workload does.
class Patience {
 public:
  void heard() { last_heard_ = std::chrono::steady_clock::now(); }

  // Pauses, unless it is time to give up on `error`.
  Result<> bear(const Error& error) const {
    if (error.fault != Fault::unavailable || !last_heard_ ||
        std::chrono::steady_clock::now() > *last_heard_ + 5min) {
      return std::unexpected(error);
    }
    std::this_thread::sleep_for(250ms);
    return {};
  }

 private:
  std::optional<std::chrono::steady_clock::time_point> last_heard_;
};

Result<int> list(const Arguments& arguments) {
  const std::string query =
      query_of(arguments, {"--all", "--state", "--project", "--group", "--user", "--pool"});
  if (arguments.has("--json")) {
    TRY(print_json(TRY(get_all_pages("/workloads" + query))));
    return 0;
  }
  std::vector<platform::WorkloadSummary> all;
  TRY(for_each_page("/workload-summaries" + query, [&](const std::string& body) -> Result<PageEnd> {
    auto page = TRY(read_reply<decltype(all)>(body));
    std::ranges::move(page, std::back_inserter(all));
    return PageEnd{page.size(), all.empty() ? 0 : all.back().id.value};
  }));
  fmt::print("{}", workload_table(all));
  return 0;
}

Result<int> show_one(const Arguments& arguments) {
  const std::string path = TRY(workload_path(arguments));
  if (arguments.has("--script")) {
    fmt::print("{}", TRY(send({"GET", path + "/script"})));
    return 0;
  }
  TRY(show(arguments, {"GET", path}, workload_details));
  if (arguments.has("--json")) return 0;
  const auto attempts =
      TRY(read_reply<std::vector<platform::Attempt>>(TRY(send({"GET", path + "/attempts"}))));
  if (!attempts.empty()) fmt::print("\n{}", attempt_table(attempts));
  return 0;
}

Result<int> why(const Arguments& arguments) {
  return show(
      arguments, {"GET", TRY(workload_path(arguments)) + "/why"},
      +[](const api::Why& why) { return explanation(why) + simulated_note(why.simulated); });
}

Result<int> logs(const Arguments& arguments) {
  const std::string path = TRY(workload_path(arguments));
  const bool follow = arguments.has("--follow");
  if (arguments.has("--json")) {
    const std::string log = TRY(send({"GET", fmt::format("{}/log?follow={}", path, follow)}));
    fmt::print("{}\n", to_json_text(std::map<std::string, std::string>{{"log", log}}));
    return 0;
  }
  std::size_t offset = 0;
  const http::Sink print = [&](std::string_view piece) {
    offset += std::fwrite(piece.data(), 1, piece.size(), stdout);
    std::fflush(stdout);
  };
  for (Patience patience;;) {
    Result<std::string> reply = send({"GET", path});
    if (reply) {
      reply = send({"GET", fmt::format("{}/log?follow={}&offset={}", path, follow, offset)}, print);
      if (reply) return 0;
      if (follow) patience.heard();
    }
    TRY(patience.bear(reply.error()));
  }
}

bool is_staging_out(const Workload& workload) {
  return workload.scratch && workload.scratch->phase >= scratch::Phase::mounting &&
         workload.scratch->phase <= scratch::Phase::staging_out;
}

// A job whose results have not arrived has not succeeded.
int code_of(const Workload& workload) {
  const int code = workload.exit_code.value_or(1);
  if (!workload.scratch || !workload.scratch->failure ||
      workload.scratch->failure == workload.reason) {
    return code;
  }
  fmt::print(stderr, "{}", line(workload.scratch->status));
  return code == 0 ? 1 : code;
}

Result<std::string> await_end(const std::string& path) {
  Patience patience;
  for (auto pause = 20ms;; pause = std::min(2 * pause, 500ms)) {
    Result<std::string> body = send({"GET", path});
    if (!body) {
      TRY(patience.bear(body.error()));
      continue;
    }
    const auto workload = TRY(read_reply<Workload>(*body));
    if (has_ended(workload.state) && !is_staging_out(workload)) return body;
    patience.heard();
    std::this_thread::sleep_for(pause);
  }
}

// The exit code is that of the first task that did not succeed.
Result<int> wait_for_all(const Arguments& arguments, const std::vector<std::string>& tasks) {
  int code = 0;
  for (const std::string& path : tasks) {
    const Workload task = TRY(read_reply<Workload>(TRY(await_end(path))));
    if (task.exit_code != 0) fmt::print(stderr, "{}", workload_state(task));
    const int own = code_of(task);
    if (code == 0) code = own;
  }
  if (arguments.has("--json")) TRY(show_array(arguments));
  return code;
}

Result<int> wait(const Arguments& arguments) {
  const std::vector<std::string> tasks = TRY(task_paths(arguments));
  if (!tasks.empty()) return wait_for_all(arguments, tasks);
  const std::string body = TRY(await_end(TRY(workload_path(arguments))));
  const Workload workload = TRY(read_reply<Workload>(body));
  if (arguments.has("--json")) TRY(print_json(body));
  if (!workload.exit_code) fmt::print(stderr, "{}", workload_state(workload));
  if (workload.reason) fmt::print(stderr, "{}", line(*workload.reason));
  return code_of(workload);
}

Result<int> set_urgency(const Arguments& arguments) {
  api::UrgencyChange change;
  TRY(read_option(arguments, "LEVEL", change.urgency));
  const std::string path = TRY(workload_path(arguments));
  return show(arguments, {"PUT", path + "/urgency", to_json_text(change)}, workload_state);
}

Result<int> set_length(const Arguments& arguments) {
  api::LengthChange change;
  TRY(read_option(arguments, "LENGTH", change.length));
  const std::string path = TRY(workload_path(arguments));
  return show(
      arguments, {"PUT", path + "/length", to_json_text(change)},
      +[](const Workload& job) { return length_note(job.length); });
}

Result<int> apply_suggestion(const Arguments& arguments) {
  api::SuggestionChoice choice;
  for (const std::string& word : arguments.all("OPTION")) {
    if (!choice.flags.empty()) choice.flags += ' ';
    choice.flags += word.contains(' ') ? "'" + word + "'" : word;
  }
  const std::string path = TRY(workload_path(arguments));
  return show(arguments, {"POST", path + "/apply-suggestion", to_json_text(choice)},
              workload_state);
}

Result<int> cancel(const Arguments& arguments) {
  if (!TRY(task_paths(arguments)).empty()) return cancel_array(arguments);
  return show(arguments, {"POST", TRY(workload_path(arguments)) + "/cancel"}, workload_state);
}

// A command that only names a workload, and posts to the route of its own name.
Command action(const std::string& name, std::string summary) {
  return {name,
          std::move(summary),
          {workload_argument, json_flag},
          {fmt::format("tenure {} 42", name)},
          [name](const Arguments& arguments) -> Result<int> {
            const std::string path = TRY(workload_path(arguments));
            return show(arguments, {"POST", path + "/" + name}, workload_state);
          }};
}

}  // namespace

Subject workload_commands() {
  return {"Work",
          {submit_command(),
           {"list",
            "List workloads that wait or run",
            {{"-a,--all", "Include those that have ended"},
             {"--state STATE", "Only those in this state, such as waiting or failed"},
             {"--project NAME", "Only this project's"},
             {"--group NAME", "Only this group's"},
             {"--user NAME", "Only this user's"},
             {"--pool NAME", "Only those in this pool"},
             json_flag},
            {"tenure list", "tenure list --all --project llm --json"},
            list},
           {"show",
            "Show a workload and its attempts",
            {workload_argument, {"--script", "Print its script instead"}, json_flag},
            {"tenure show 42"},
            show_one},
           {"logs",
            "Print what a workload wrote",
            {workload_argument, {"-f,--follow", "Go on until it ends"}, json_flag},
            {"tenure logs 42", "tenure logs --follow 42"},
            logs},
           {"why",
            "Say why a workload waits, and what would let it start",
            {workload_argument, json_flag},
            {"tenure why 42"},
            why},
           {"apply-suggestion",
            "Change a waiting workload as `why` suggests",
            {workload_argument, {"OPTION...", "The suggestion's options, after `--`"}, json_flag},
            {"tenure apply-suggestion 42 -- --gpus 2"},
            apply_suggestion},
           {"wait",
            "Wait for a job or an array to end, and exit with its exit code",
            {workload_argument, json_flag},
            {"tenure wait $(tenure submit --gpus 1 -- ./test.sh) && echo passed"},
            wait},
           {"cancel",
            "End a workload, or a whole array",
            {workload_argument, json_flag},
            {"tenure cancel 42", "tenure cancel 42_7"},
            cancel},
           {"array",
            "List the tasks of an array",
            {workload_argument, json_flag},
            {"tenure array 42"},
            show_array},
           {"length",
            "Overrule the judgement that a waiting job is long or short",
            {workload_argument, {"LENGTH", "long or short"}, json_flag},
            {"tenure length 42 long"},
            set_length},
           action("rerun", "Run a workload again, through the express lane"),
           resize_command(),
           action("move-to-default-queue", "Take a workload out of its queue, without a restart"),
           action("promote", "Move a waiting workload to the express lane"),
           action("demote", "Move it back to the standard lane"),
           {"urgency",
            "Overrule a workload's urgency",
            {workload_argument, {"LEVEL", "low, normal, high or critical"}, json_flag},
            {"tenure urgency 42 normal"},
            set_urgency}}};
}

}  // namespace tenure::cli
