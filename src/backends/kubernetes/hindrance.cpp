#include "backends/kubernetes/hindrance.hpp"

#include "base/text.hpp"

namespace tenure::backends::kubernetes {
namespace {

using enum Hindrance::Outlook;

constexpr int most_crashes = 3;
constexpr std::chrono::minutes brief_run{10};  // after a longer one, the kubelet forgives too
constexpr std::size_t longest_quote = 600;
constexpr std::string_view cannot_pull = "Its image cannot be pulled";

std::string quoting(std::string_view ours, std::string_view theirs) {
  const std::string quote = printable(trimmed(theirs.substr(0, longest_quote)));
  return fmt::format("{}: {}{}", ours, quote, quote.ends_with('.') ? "" : ".");
}

// Between restarts, the kubelet often shows a container as ended, and not as backing off.
bool has_crashed_again(const Container& container) {
  return container.restarts >= most_crashes && !container.is_running && container.exit &&
         container.exit->code != 0 &&
         container.exit->at - container.running_since.value_or(container.exit->at) < brief_run;
}

std::optional<Hindrance> hindrance_of(const Container& container) {
  const std::string& reason = container.waits_for;
  const std::string& message = container.waiting_message;
  if (reason == "CrashLoopBackOff" || has_crashed_again(container)) {
    return Hindrance{fmt::format("Its container {} keeps crashing, last with exit code {}.",
                                 container.name, container.exit.value_or(Exit{}).code),
                     container.restarts >= most_crashes ? hopeless : may_pass};
  }
  if (reason.empty() || reason == "ContainerCreating" || reason == "PodInitializing") return {};
  if (reason.contains("Image") || reason == "RegistryUnavailable") {
    const bool is_final = reason == "InvalidImageName" || reason == "ErrImageNeverPull";
    return Hindrance{quoting(cannot_pull, message), is_final ? hopeless : may_pass};
  }
  return Hindrance{quoting("Its container cannot be started", message.empty() ? reason : message)};
}

}  // namespace

std::optional<Hindrance> hindrance_of(const Pod& pod) {
  if (pod.node.empty() && !pod.unschedulable.empty()) {
    return Hindrance{quoting("Kubernetes cannot place its pod", pod.unschedulable), elsewhere};
  }
  for (const Container& container : pod.containers) {
    if (auto found = hindrance_of(container)) return found;
  }
  return std::nullopt;
}

// The kubelet may tell of a failed pull many seconds before it puts that in the pod's status.
PodEvent read_event(const Json& object) {
  const std::string message = text_at(object, "/message");
  // These follow the event that has the cause, and would take its place.
  for (const char* echo : {"Error: ErrImagePull", "Error: ImagePullBackOff", "Back-off pulling"}) {
    if (message.starts_with(echo)) return {};
  }
  // The scheduler's have no such time, and say nothing that the pod does not.
  PodEvent event{text_at(object, "/involvedObject/uid"),
                 time_at(object, "/lastTimestamp").value_or(Time{})};
  if (text_at(object, "/type") == "Warning" && text_at(object, "/reason") != "FailedScheduling") {
    const bool is_pull = message.starts_with("Failed to pull image");
    event.warning = {quoting(is_pull ? cannot_pull : "Its pod cannot be set up", message)};
  }
  return event;
}

}  // namespace tenure::backends::kubernetes
