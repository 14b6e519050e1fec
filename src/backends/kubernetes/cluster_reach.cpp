#include "backends/kubernetes/cluster_reach.hpp"

#include "backends/local/inside/tools.hpp"
#include "backends/local/inside/visit.hpp"
#include "backends/local/packets.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr Duration time_to_answer{10};

class ClusterReach final : public Reach {
 public:
  ClusterReach(const Runs& runs, const Doors& doors, Namespaces& namespaces)
      : runs_(runs), doors_(doors), namespaces_(namespaces) {}

  [[nodiscard]] Result<Fd> connect(AttemptId id, int rank, int port) const override {
    const Pod pod = TRY(running(id, rank));
    if (pod.deployed) return doors_.forward(pod, port);
    Result<Fd> line = doors_.enter(pod, attempt_label(id), Purpose::connect, port);
    if (line || line.error().fault != Fault::refused) return line;
    return fail(Fault::unavailable, "Nothing accepts connections on port {} of workload {}.", port,
                id.workload.value);
  }

  [[nodiscard]] Result<Fd> execute(AttemptId id, int rank,
                                   const Execution& execution) const override {
    const Pod pod = TRY(running(id, rank));
    return pod.deployed ? doors_.execute(pod, execution)
                        : visit(id, pod, Purpose::visit, {execution});
  }

  [[nodiscard]] Result<Fd> attend(AttemptId id, const Execution& how) const override {
    const Pod pod = TRY(running(id, 0));
    Result<Fd> line =
        pod.deployed ? nobody_awaited(id.workload) : visit(id, pod, Purpose::attend, {how});
    if (line || line.error().fault != Fault::conflict) return line;
    return nobody_awaited(id.workload);
  }

  [[nodiscard]] Result<Fd> ssh(AttemptId id, int rank) const override {
    const Pod pod = TRY(running(id, rank));
    if (pod.deployed) {
      return fail(Fault::refused, "A deployment's pod has no SSH server; use `tenure exec {}`.",
                  id.workload.value);
    }
    return visit(id, pod, Purpose::visit,
                 {.execution = {.command = {ssh_tool, ssh_user}}, .raw = true});
  }

  [[nodiscard]] std::optional<std::string> address_of(WorkloadId workload) const override {
    return runs_.address_of(workload);
  }

  Result<> permit(const std::vector<Passage>& passages) override {
    return namespaces_.permit(passages);
  }

 private:
  [[nodiscard]] Result<Pod> running(AttemptId id, int rank) const {
    const std::optional<Pod> pod = runs_.pod_of(id, rank);
    if (pod && pod->started() && !pod->has_ended()) return *pod;
    return fail(Fault::conflict, "Worker {} is not running.", rank);
  }

  [[nodiscard]] Result<Fd> visit(AttemptId id, const Pod& pod, Purpose purpose,
                                 const Visit& what) const {
    Fd line = TRY(doors_.enter(pod, attempt_label(id), purpose));
    set_patience(*line, time_to_answer);
    return present_visit(std::move(line), what);
  }

  const Runs& runs_;
  const Doors& doors_;
  Namespaces& namespaces_;
};

}  // namespace

std::unique_ptr<Reach> make_cluster_reach(const Runs& runs, const Doors& doors,
                                          Namespaces& namespaces) {
  return std::make_unique<ClusterReach>(runs, doors, namespaces);
}

}  // namespace tenure::backends::kubernetes
