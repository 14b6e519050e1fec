#include "backends/kubernetes/verdict.hpp"

#include <csignal>

#include "backends/local/init.hpp"
#include "backends/outcomes.hpp"
#include "backends/variables.hpp"
#include "base/text.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr int killed_code = 128 + SIGKILL;
constexpr int told_code = 128 + SIGTERM;

Outcome lost(std::string_view why) { return without_code(Ending::lost, printable(why)); }

Outcome taken_away(const Pod& pod) {
  return lost(pod.message.empty() ? "Its pod was deleted."
                                  : "Kubernetes ended its pod: " + pod.message);
}

bool is_cut_short(const Outcome& outcome) {
  return outcome.noticed || outcome.ending == Ending::lost;
}

// The first that failed, else the first that is not an init container.
const Container* telling(const Pod& pod) {
  const Container* found = nullptr;
  for (const Container& container : pod.containers) {
    if (container.exit && container.exit->code != 0) return &container;
    if (found == nullptr && !container.is_init) found = &container;
  }
  return found;
}

Outcome outcome_of(const Pod& pod, const Container& container, const Exit& exit, Bytes memory) {
  if (exit.reason.contains("Unknown")) return lost("Its node lost track of it, as in a restart.");
  if (exit.reason == "OOMKilled") {
    return exit.code == 0 ? outlived_a_memory_kill(memory) : out_of_memory(memory);
  }
  if (exit.reason == "StartError" || (container.is_init && !pod.deployed)) {
    return without_code(Ending::failed_to_start,
                        "Its container could not be started: " + printable(trimmed(exit.message)));
  }
  const bool was_told = pod.deleted_by || pod.is_disrupted;
  // Only Tenure's own pods say whether notice came before their end. A kill leaves no word, and nor
  // does a notice that comes as the container starts.
  const bool is_mute = was_told && exit.message.empty();
  const bool was_killed = is_mute && exit.code == killed_code;
  Outcome outcome = was_killed                              ? killed_after_grace()
                    : exit.message.contains(said_signalled) ? ended_by(exit.code - 128)
                                                            : exited_with(exit.code);
  outcome.noticed = was_killed || (is_mute && exit.code == told_code) ||
                    (pod.deployed ? was_told : exit.message.contains(said_noticed));
  return outcome;
}

Outcome end_of(const Pod& pod, Bytes memory) {
  // Running it again would fill the node's disk again.
  if (pod.reason == "Evicted" && pod.message.contains("exceed")) {
    return without_code(Ending::killed, printable(pod.message));
  }
  if (pod.reason == "DeadlineExceeded") return without_code(Ending::killed, printable(pod.message));
  const Container* container = telling(pod);
  if (container == nullptr || !container->exit || (container->is_init && pod.deleted_by)) {
    return taken_away(pod);
  }
  Outcome outcome = outcome_of(pod, *container, *container->exit, memory);
  if (container->exit->at > Time{}) outcome.at = container->exit->at;
  return outcome;
}

}  // namespace

std::optional<Outcome> verdict_on(const Attempt& attempt, const std::map<int, Pod>& pods) {
  const Launch& launch = *attempt.launch;
  const int workers = static_cast<int>(launch.workers.size());
  const int deciding = is_led(launch) ? 1 : workers;
  std::optional<Outcome> failure;
  std::optional<Outcome> success;
  std::optional<Outcome> cut;
  int succeeded = 0;
  int live = 0;
  Time first_taken = Time::max();
  for (const auto& [rank, pod] : pods) {
    if (pod.deleted_by) first_taken = std::min(first_taken, pod.deleted_at);
    if (!pod.has_ended()) {
      ++live;
      if (pod.deleted_by && !attempt.kill_at) cut = taken_away(pod);
      continue;
    }
    Outcome end = end_of(pod, launch.workers.front().memory);
    if (is_cut_short(end)) {
      if (!attempt.kill_at && end.ending != Ending::lost) end.reason = taken_away(pod).reason;
      if (!cut || end.ending == Ending::killed) cut = std::move(end);
    } else if (end.exit_code != 0) {
      if (!failure || end.at < failure->at) failure = std::move(end);
    } else if (rank < deciding) {
      ++succeeded;
      if (!success || end.at > success->at) success = std::move(end);
    }
  }
  if (succeeded == deciding) return success;
  // Workers fail when one of them is taken away, and that is not their fault.
  if (failure && (!cut || failure->at < std::min(first_taken, cut->at))) return failure;
  if (attempt.kill_at) {
    if (live > 0) return std::nullopt;
    const bool has_run = attempt.has_started || std::ranges::any_of(pods, [](const auto& entry) {
                           return entry.second.started().has_value();
                         });
    if (!has_run) return withdrawn();
    if (cut && cut->ending == Ending::lost) cut->reason.clear();
    return cut.value_or(lost(""));
  }
  if (!cut && attempt.has_started && std::ssize(pods) < workers)
    return lost("Its pod was deleted.");
  return cut;
}

}  // namespace tenure::backends::kubernetes
