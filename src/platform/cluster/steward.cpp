#include "platform/cluster/steward.hpp"

#include "backends/backend.hpp"
#include "platform/apps/lookout.hpp"
#include "platform/cluster/deployments.hpp"
#include "platform/cluster/gate.hpp"
#include "platform/live.hpp"
#include "platform/platform.hpp"
#include "platform/site/applied.hpp"

namespace tenure::platform {
namespace {

constexpr std::chrono::milliseconds shortest_pause{50};
constexpr int most_pauses = 20;  // between looks at the gate, when only time has passed

bool bears_on_arrangement(const News::Subjects& subjects) {
  constexpr std::array<std::string_view, 7> bearing{"deployments", "groups", "projects", "queues",
                                                    "secrets",     "users",  "volumes"};
  return std::ranges::find_first_of(subjects, bearing) != subjects.end();
}

Result<backends::Arrangement> arrangement_of(const Write& write) {
  const scheduler::Site& site = write.live.scheduler().site();
  backends::Arrangement arrangement;
  std::map<std::string, std::int64_t> numbers;
  for (const scheduler::Project& project : site.projects) {
    auto [number, is_new] = numbers.try_emplace(project.group);
    if (is_new) number->second = TRY(group_number(write, project.group));
    arrangement.tenants.push_back({project.name, number->second});
  }
  for (const scheduler::Queue& queue : site.queues) {
    arrangement.queues.push_back({queue.name, queue.priority, queue.preemptible, queue.deserved});
  }
  for (const StoredDeployment& deployment : TRY(all_deployments(write))) {
    arrangement.deployments.push_back(TRY(for_cluster(write, deployment)));
  }
  return arrangement;
}

// Enough to tell that a pod has come, gone or passed the gate, or is judged by a new revision.
std::vector<std::pair<std::string, bool>> outline_of(
    const std::vector<backends::DeployedPod>& pods) {
  std::vector<std::pair<std::string, bool>> outline;
  outline.reserve(pods.size());
  for (const backends::DeployedPod& pod : pods)
    outline.emplace_back(pod.uid + pod.revision, pod.gated);
  return outline;
}

}  // namespace

Steward::Steward(Platform& platform, const backends::Backend& backend)
    : platform_(platform), cluster_(backend.cluster()) {
  if (cluster_ != nullptr)
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

// What fails here fails with the store, which the writer reports.
void Steward::run(const std::stop_token& stop) {
  std::int64_t heard = 0;
  bool is_arranged = false;
  std::vector<std::pair<std::string, bool>> seen;
  for (int pauses = 1; rest(stop, shortest_pause); ++pauses) {
    const std::int64_t edition = platform_.news().edition();
    const bool has_news = edition != heard;
    if (bears_on_arrangement(platform_.news().since(std::exchange(heard, edition))))
      is_arranged = false;
    if (!is_arranged) is_arranged = arrange().has_value();

    const auto pods = cluster_->deployed_pods();
    if (!pods) continue;
    if (const auto outline = outline_of(*pods); std::exchange(seen, outline) != outline) {
      std::ignore = write_as_server(platform_, "admitPod", [](const Write& write) {
        write.live.news().note("workloads");
        return Result<>{};
      });
    } else if (!has_news && pauses < most_pauses) {
      continue;
    }
    pauses = 0;
    std::ignore = mind_gate(*pods);
  }
}

Result<> Steward::arrange() {
  backends::Arrangement arrangement;
  TRY(write_as_server(platform_, "arrangeCluster", [&](const Write& write) -> Result<> {
    arrangement = TRY(arrangement_of(write));
    return {};
  }));
  cluster_->arrange(std::move(arrangement));
  return {};
}

Result<> Steward::mind_gate(const std::vector<backends::DeployedPod>& pods) {
  std::vector<GateStep> steps;
  TRY(read_as_server(platform_, [&](const Read& read) -> Result<> {
    steps = TRY(gate_steps(read, pods));
    return {};
  }));
  for (const GateStep& step : steps) {
    const Result<> taken = write_as_server(
        platform_, "admitPod", [&](const Write& write) { return take_gate_step(write, step); });
    if (taken || taken.error().fault == Fault::conflict) continue;
    if (taken.error().fault >= Fault::unavailable) return taken;
    TRY(write_as_server(platform_, "admitPod", [&](const Write& write) {
      return set_back(write, step.pod.deployment,
                      fmt::format("Pod {} is refused: {}", step.pod.name, taken.error().message));
    }));
  }
  return {};
}

}  // namespace tenure::platform
