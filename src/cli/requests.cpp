#include <fmt/format.h>

#include "base/table.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "platform/requests/request.hpp"

namespace tenure::cli {
namespace {

using platform::RequestKind;
using platform::ResourceRequest;

// `gpus 4 -> 3, storage 1Ti -> 3Ti`
std::string effect_text(const platform::Effect& effect) {
  const auto& [before, after] = effect;
  std::vector<std::string> parts;
  const auto add = [&](std::string_view name, const auto& was, const auto& will_be) {
    if (!will_be) return;
    parts.push_back(
        fmt::format("{} {} -> {}", name, was ? to_text(*was) : "unset", to_text(*will_be)));
  };
  add("gpus", before.gpus, after.gpus);
  add("cpus", before.cpus, after.cpus);
  add("memory", before.memory, after.memory);
  add("storage", before.storage, after.storage);
  if (after.plan) parts.push_back(before.plan.value_or("no plan") + " -> " + *after.plan);
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string requests_text(const std::vector<ResourceRequest>& requests) {
  Table table({{"ID", Align::right}, {"STATE"}, {"KIND"}, {"BY"}, {"FOR"}, {"CHANGE"}, {"FILED"}});
  for (const ResourceRequest& request : requests) {
    const std::string pool = request.pool ? " in " + *request.pool : "";
    table.add({std::to_string(request.id), std::string(to_word(request.state)),
               std::string(to_word(request.kind)), request.user,
               request.project.value_or(request.group.value_or("")) + pool,
               effect_text(request.effect), local_time(request.filed_at)});
  }
  return table.text();
}

std::string history_text(const platform::GroupHistory& history) {
  const std::string use = fmt::format(
      "\nSince {}, the group has used {:.1f} GPU-hours in this pool, and at most {} GPUs at once.\n"
      "It borrowed {:.1f} GPU-hours and lent {:.1f}.\n",
      local_time(history.since).substr(0, 10), history.used_gpu_hours, to_text(history.peak_gpus),
      history.borrowed_gpu_hours, history.lent_gpu_hours);
  return history.requests.empty() ? use : use + "\n" + requests_text(history.requests);
}

std::string review_text(const platform::RequestReview& review) {
  std::string text = requests_text({review});
  if (review.reason) text += line("Reason: " + *review.reason);
  if (review.closed_by) {
    text += line(fmt::format("{} by {} at {}{}", to_word(review.state), *review.closed_by,
                             local_time(review.closed_at),
                             review.comment ? ": " + *review.comment : "."));
  }
  if (review.obstacle) text += line("It cannot be approved now: " + *review.obstacle);
  return review.history ? text + history_text(*review.history) : text;
}

Result<int> file(const Arguments& arguments, RequestKind kind) {
  platform::Ask ask{.kind = kind,
                    .project = arguments.find("PROJECT"),
                    .group = arguments.find("GROUP"),
                    .pool = arguments.find("--pool"),
                    .reason = arguments.find("--reason")};
  ask.plan = arguments.find("PLAN");
  TRY(read_option(arguments, "--gpus", ask.gpus));
  TRY(read_option(arguments, "--cpus", ask.cpus));
  TRY(read_option(arguments, "--memory", ask.memory));
  TRY(read_option(arguments, arguments.has("SIZE") ? "SIZE" : "--storage", ask.storage));
  TRY(read_option(arguments, "--for", ask.for_));
  return show(arguments, {"POST", "/requests", to_json_text(ask)}, review_text);
}

Command filing(RequestKind kind, std::string summary, std::vector<Parameter> parameters,
               std::string_view example) {
  const std::string name = fmt::format("request {}", to_word(kind));
  parameters.push_back({"--reason TEXT", "Why, for the admin"});
  parameters.push_back(json_flag);
  return {name,
          std::move(summary),
          std::move(parameters),
          {fmt::format("tenure {} {}", name, example)},
          [kind](const Arguments& arguments) { return file(arguments, kind); }};
}

Command closing(const std::string& verb, std::string summary, std::string_view example) {
  const auto run = [verb](const Arguments& arguments) {
    const std::string body = to_json_text(platform::Verdict{arguments.find("--comment")});
    return show(arguments, {"POST", path_of("requests", arguments.text("ID")) + "/" + verb, body},
                review_text);
  };
  return {"request " + verb,
          std::move(summary),
          {{"ID", "The request"}, {"--comment TEXT", "Kept with the request"}, json_flag},
          {fmt::format("tenure request {} {}", verb, example)},
          run};
}

Result<int> list(const Arguments& arguments) {
  const std::string query =
      query_of(arguments, {"--all", "--state", "--kind", "--user", "--group"});
  return present(arguments, TRY(get_all_pages("/requests" + query)), requests_text);
}

Result<int> review(const Arguments& arguments) {
  return show(arguments, {"GET", path_of("requests", arguments.text("ID"))}, review_text);
}

}  // namespace

Subject request_commands() {
  const Parameter project{"PROJECT", "The project"};
  const Parameter group{"GROUP", "The group"};
  const Parameter pool{"--pool NAME", "Needed unless the group has a budget in just one"};
  const Parameter gpus{"--gpus N", "GPUs in all"};
  const Parameter cpus{"--cpus N", "CPUs in all"};
  const Parameter memory{"--memory SIZE", "Memory in all"};
  return {"Requests",
          {{.name = "request", .summary = "Ask an admin for resources, and decide requests"},
           filing(RequestKind::plan, "Ask for another plan for a project",
                  {project, {"PLAN", "The plan"}}, "llm large --reason 'The model has grown'"),
           filing(RequestKind::quota, "Ask for another quota of your own in a project",
                  {project, gpus, cpus, memory}, "llm --gpus 4"),
           filing(RequestKind::storage, "Ask for storage for a group",
                  {group, {"SIZE", "Storage in all"}}, "nlp 4Ti"),
           filing(RequestKind::exchange, "Ask to give part of one budget for more of another",
                  {group,
                   {"--gpus N", "GPUs to give"},
                   {"--cpus N", "Or CPUs to give, with their memory"},
                   {"--storage SIZE", "Or storage to give"},
                   {"--for WHAT", "gpus, cpus or storage"},
                   pool},
                  "nlp --gpus 1 --for storage"),
           filing(RequestKind::min, "Ask for another Min, as the group's admin",
                  {group, gpus, cpus, memory, pool}, "nlp --gpus 6"),
           {"request list",
            "Show the pending requests that you may see",
            {{"--all", "Closed ones too"},
             {"--state STATE", "Only pending, approved, rejected or withdrawn ones"},
             {"--kind KIND", "Only those for plan, quota, storage, exchange or min"},
             {"--user NAME", "Only this user's"},
             {"--group NAME", "Only those about this group's budgets"},
             json_flag},
            {"tenure request list --all --group nlp"},
            list},
           {"request show",
            "Show a request, its effect and its group's history",
            {{"ID", "The request"}, json_flag},
            {"tenure request show 12"},
            review},
           closing("approve", "Approve a request, which applies it", "12"),
           closing("reject", "Reject a request", "12 --comment 'Ask again next term'"),
           closing("withdraw", "Take back a request of yours", "12")}};
}

}  // namespace tenure::cli
