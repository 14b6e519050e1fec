#include "backends/kubernetes/verdict.hpp"

#include <gmock/gmock.h>

#include "backends/launch.hpp"

namespace tenure::backends::kubernetes {
namespace {

Time second(int count) { return Time{Duration{count}}; }

const Pod running{.containers = {{.has_run = true, .running_since = second(1)}}};

Pod ended(int code, int at, std::string message = "", std::string reason = "") {
  Pod pod = running;
  pod.containers[0].exit = {code, std::move(reason), std::move(message), second(at)};
  pod.is_over = true;
  return pod;
}

Pod deleted(Pod pod) {
  pod.deleted_at = second(6);
  pod.deleted_by = second(100);
  return pod;
}

struct Case {
  const char* name;
  std::vector<Pod> pods;  // of two workers
  std::optional<std::pair<Ending, int>> verdict;
  bool has_notice = false;
  bool is_led = false;
};

TEST(Verdict, OnTwoWorkers) {
  using enum Ending;
  Pod out_of_disk = ended(137, 5);
  out_of_disk.reason = "Evicted";
  out_of_disk.message = "Usage of EmptyDir volume exceeds the limit";
  const std::vector<Case> cases{
      {"one has succeeded", {ended(0, 5), running}, {}},
      {"both have", {ended(0, 5), ended(0, 6)}, {{exited, 0}}},
      {"the leader has", {ended(0, 5), running}, {{exited, 0}}, false, true},
      {"the first to fail", {ended(2, 6), ended(3, 5)}, {{exited, 3}}},
      {"a signal", {ended(139, 5, " signalled"), running}, {{signalled, 139}}},
      {"memory", {ended(137, 5, "", "OOMKilled"), running}, {{out_of_memory, 137}}},
      {"a full disk is no reason to run again", {out_of_disk, running}, {{killed, 125}}},
      {"a reboot", {ended(255, 5, "", "Unknown"), running}, {{lost, 125}}},
      {"one is being deleted", {running, deleted(running)}, {{lost, 125}}},
      {"and the other fails for that", {ended(1, 9), deleted(running)}, {{lost, 125}}},
      {"one is missing after a restart", {running}, {{lost, 125}}},
      {"it failed, and Tenure stops the other", {ended(3, 5), deleted(running)}, {{exited, 3}}},
      {"one has left on notice", {deleted(ended(1, 5, "noticed")), deleted(running)}, {}, true},
      {"one had to be killed",
       {deleted(ended(0, 5, "noticed")), deleted(ended(137, 9))},
       {{killed, 137}},
       true},
      {"both were done before notice came",
       {deleted(ended(0, 5)), deleted(ended(0, 5))},
       {{exited, 0}},
       true},
  };
  for (const Case& one : cases) {
    const Launch launch{.workers = {{}, {}}, .first_worker_only = one.is_led};
    Attempt attempt{.launch = std::make_shared<Launch>(launch), .has_started = true};
    if (one.has_notice) attempt.kill_at = second(100);
    std::map<int, Pod> pods;
    for (const Pod& pod : one.pods) pods.emplace(pods.size(), pod);
    const std::optional<Outcome> verdict = verdict_on(attempt, pods);
    EXPECT_EQ(
        verdict ? std::optional(std::pair(verdict->ending, verdict->exit_code)) : std::nullopt,
        one.verdict)
        << one.name;
  }
}

}  // namespace
}  // namespace tenure::backends::kubernetes
