#include "cli/workload_text.hpp"

#include <fmt/format.h>

#include "base/table.hpp"
#include "cli/output.hpp"
#include "cli/volumes.hpp"
#include "platform/clock.hpp"

namespace tenure::cli {
namespace {

using platform::Workload;
using scheduler::Outlook;

// As it would be typed in a shell.
std::string command_line(const std::vector<std::string>& command) {
  std::vector<std::string> words;
  for (const std::string& word : command) {
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    const bool plain = word.find_first_of(" \t\n'\"\\$`&|;<>()*?[]{}#~!") == std::string::npos;
    words.push_back(plain && !word.empty() ? word : quoted + "'");
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string placement_text(const std::vector<scheduler::Seat>& placement) {
  std::vector<std::string> seats;
  seats.reserve(placement.size());
  for (const auto& [node, gpus] : placement) {
    seats.push_back(gpus.empty() ? node : fmt::format("{}:{}", node, fmt::join(gpus, ",")));
  }
  return fmt::format("{}", fmt::join(seats, " "));
}

std::string notice_text(const scheduler::Notice& notice) {
  const std::string cause(to_word(notice.cause));
  return notice.claimant ? fmt::format("{} for {}", cause, notice.claimant->value) : cause;
}

std::string size_text(const Workload& workload) {
  std::string text = fmt::format("gpus {}, cpus {}, memory {}", to_text(workload.gpus),
                                 to_text(workload.cpus), rounded(workload.memory));
  if (workload.gpu_memory) text += ", GPU memory " + rounded(*workload.gpu_memory);
  return workload.workers == 1 ? text : fmt::format("{} workers, each {}", workload.workers, text);
}

std::string_view share_text(backends::ShareLimit limit) {
  if (limit == backends::ShareLimit::advisory) return "advisory: nothing keeps it to that share";
  if (limit == backends::ShareLimit::driver) return "limited by its DRA driver";
  return limit == backends::ShareLimit::mps ? "limited through MPS" : "a MIG instance";
}

std::string standing_text(std::optional<platform::Standing> standing) {
  return std::string(standing ? to_word(*standing) : "-");
}

}  // namespace

std::string workload_table(const std::vector<platform::WorkloadSummary>& workloads) {
  Table table({{"ID", Align::right},
               {"NAME"},
               {"PROJECT"},
               {"USER"},
               {"STATE"},
               {"GPUS", Align::right},
               {"STANDING"},
               {"EVICTIONS", Align::right},
               {"SUBMITTED"}});
  for (const platform::WorkloadSummary& workload : workloads) {
    const std::string workers = workload.workers == 1 ? "" : fmt::format("{}x", workload.workers);
    const std::string task = workload.task ? fmt::format("[{}]", *workload.task) : "";
    table.add({std::to_string(workload.id.value), workload.name + task, workload.project,
               workload.user, std::string(to_word(workload.state)),
               workers + to_text(workload.gpus), standing_text(workload.standing),
               std::to_string(workload.evictions), local_time(workload.submitted_at)});
  }
  return table.text() + simulated_note(workloads);
}

std::string workload_details(const Workload& workload) {
  Table table({{}, {}});
  const auto add = [&](const char* label, std::string_view value) {
    if (!value.empty() && value != "-") table.add({label, std::string(value)});
  };
  add("Workload", fmt::format("{} ({})", workload.id.value, workload.name));
  add("State", to_word(workload.state));
  add("Reason", workload.reason.value_or(""));
  if (workload.exit_code) add("Exit code", std::to_string(*workload.exit_code));
  if (const auto& notice = workload.notice) {
    add("Notice", notice_text(*notice) + "; killed at " + local_time(notice->deadline));
  }
  add("Command", command_line(workload.command));
  add("Image", workload.image.value_or(""));
  for (const std::string& note : workload.notes) add("Note", note);
  if (const auto& task = workload.array) {
    add("Array", fmt::format("{}, as task {}", task->id.value, task->index));
  }
  add("Dependency", workload.dependency.value_or(""));
  add("Owner", fmt::format("{}, in project {} of group {}", workload.user, workload.project,
                           workload.group));
  add("Pool", workload.pool);
  add("Queue", fmt::format("{}, at {} urgency", workload.queue, to_word(workload.urgency)));
  add("Size", size_text(workload));
  add("Models", fmt::format("{}", fmt::join(workload.models, ", ")));
  add("Device class", workload.device_class.value_or(""));
  add("Standing", standing_text(standing_of(workload)));
  if (workload.protected_) add("Protected", "yes");
  if (workload.time_limit) add("Time limit", to_text(*workload.time_limit));
  if (const auto& length = workload.length) {
    add("Length", fmt::format("{}. {}", to_word(length->verdict), length->evidence));
  }
  if (workload.share_limit) add("Share of its card", share_text(*workload.share_limit));
  add("Placement", placement_text(workload.placement));
  add("Volumes", volumes_text(workload));
  add("Scratch", workload.scratch ? workload.scratch->status : "");
  add("Archive", archive_text(workload));
  add("Address", workload.address.value_or(""));
  add("Evictions", std::to_string(workload.evictions));
  add("Submitted", local_time(workload.submitted_at));
  add("Ended", local_time(workload.ended_at));
  return table.text() + simulated_note(workload.simulated);
}

std::string attempt_table(const std::vector<platform::Attempt>& attempts) {
  Table table({{"ATTEMPT", Align::right},
               {"PLACEMENT"},
               {"STARTED"},
               {"ENDED"},
               {"EXIT", Align::right},
               {"NOTICE"},
               {"REASON"}});
  for (const platform::Attempt& attempt : attempts) {
    table.add({std::to_string(attempt.number), placement_text(attempt.placement),
               local_time(attempt.started_at), local_time(attempt.ended_at),
               attempt.exit_code ? std::to_string(*attempt.exit_code) : "-",
               attempt.notice ? notice_text(*attempt.notice) : "-", attempt.reason.value_or("-")});
  }
  return table.text();
}

std::string workload_state(const Workload& workload) {
  return fmt::format("Workload {} {} {}{}.\n", workload.id.value,
                     workload.state == platform::WorkloadState::cancelled ? "was"
                     : has_ended(workload.state)                          ? "has"
                                                                          : "is",
                     to_word(workload.state), workload.express ? ", in the express lane" : "");
}

std::string start_text(const forecast::Start& start) {
  const std::string today = local_time(platform::wall_clock()).substr(0, 11);
  const auto brief = [&](std::optional<Time> time) {
    const std::string text = local_time(time).substr(0, 16);
    return text.starts_with(today) ? text.substr(today.size()) : text;
  };
  if (!start.earliest) return "unknown";
  if (!start.latest) return brief(start.earliest) + " or later";
  if (brief(start.earliest) == brief(start.latest)) return brief(start.latest);
  return fmt::format("{} to {}", brief(start.earliest), brief(start.latest));
}

std::string explanation(const api::Why& why) {
  std::string text = line(why.reason);
  if (const auto& start = why.start) {
    const char* doubt = start->doubt == forecast::Doubt::too_much
                            ? ", since too much is ahead of it to tell"
                        : start->doubt ? ", since nothing says when what it waits for will end"
                                       : "";
    text += fmt::format("Likely start: {}{}.\n", start_text(*start), doubt);
  }
  std::vector<std::string> ways;
  ways.reserve(why.suggestions.size());
  for (const scheduler::Suggestion& way : why.suggestions) {
    ways.push_back("with " + way.flags + (way.evicts ? " (once others have left)" : ""));
  }
  if (!ways.empty()) text += line(fmt::format("It would start now {}.", fmt::join(ways, ", or ")));
  return text;
}

std::string length_note(const std::optional<platform::Judgement>& length) {
  if (!length) return "";
  return line(fmt::format("It counts as {}. {}", to_word(length->verdict), length->evidence));
}

std::string eviction_note(const api::Why& why, bool unprotected) {
  const std::string_view offer = unprotected ? " Submit with --protected to take no loan." : "";
  if (why.outlook == Outlook::waits && unprotected) {
    return fmt::format("If it starts beyond its group's Min, it may be evicted.{}\n", offer);
  }
  return why.evictable ? fmt::format("It may be evicted.{}\n", why.guaranteed ? "" : offer) : "";
}

}  // namespace tenure::cli
