#include "platform/planning/history.hpp"

#include <fmt/format.h>

#include "base/quantity.hpp"
#include "platform/audit/spreadsheet.hpp"
#include "platform/clock.hpp"
#include "platform/site/stored.hpp"
#include "platform/workloads/attempts.hpp"
#include "scheduler/scheduler.hpp"
#include "site/checks.hpp"
#include "site/yaml_text.hpp"

namespace tenure::platform {
namespace {

constexpr std::chrono::days usual_span{183};
constexpr std::int64_t page_size = 5000;

site::Node node_of(const scheduler::Node& node) {
  site::Node written{{node.name}};
  written.gpus = 0;
  written.cpus = node.cpus;
  written.memory = node.memory;
  for (const scheduler::Device& device : node.devices) {
    const auto memory =
        device.memory == Bytes::unlimited() ? std::nullopt : std::optional(device.memory);
    if (device.size < one_gpu) {
      written.mig.push_back({device.model, device.size, 1, memory});
    } else if ((*written.gpus)++ == 0) {
      if (!device.model.empty()) written.model = device.model;
      written.gpu_memory = memory;
    }
  }
  return written;
}

Result<std::string> site_file_of(const View& view, Time start) {
  site::SiteFile stored = TRY(stored_site(view));
  site::SiteFile file{std::move(stored.pools),    std::move(stored.queues),
                      std::move(stored.plans),    std::move(stored.groups),
                      std::move(stored.projects), stored.personal_projects};
  for (site::Pool& pool : file.pools) {
    for (const scheduler::Node& node :
         std::ranges::find(view.scheduler.site().pools, pool.name, &scheduler::Pool::name)->nodes) {
      pool.nodes.push_back(node_of(node));
    }
  }
  return fmt::format("start: {}\n{}", to_text(start), site::to_yaml(site::tidied(to_json(file))));
}

// From a submission, rerun or resize to its end, over any evictions.
struct Stay {
  WorkloadId id;
  scheduler::Request request;
  Time came;
  Duration ran{};
};

Result<> add_stays(const View& view, const scheduler::Workload& workload, Time from,
                   std::vector<Stay>& stays) {
  std::map<std::int64_t, Duration> waits;
  for (const store::Row& row : TRY(view.db.query(
           "SELECT attempt, waited FROM stretches WHERE workload_id = $1 AND waited IS NOT NULL",
           {workload.id.value}))) {
    waits[row.integer(0)] = Duration{row.integer(1)};
  }
  bool goes_on = false;
  for (const Attempt& attempt : TRY(attempts_of(view, workload.id))) {
    const Time end = attempt.ended_at.value_or(view.now);
    if (end < from) continue;
    if (!goes_on) {
      Stay& stay = stays.emplace_back(workload.id, workload.request,
                                      std::max(attempt.placed_at - waits[attempt.number], from));
      stay.request.workers = static_cast<int>(attempt.placement.size());
      stay.request.gpus = attempt.each.gpus;
      stay.request.cpus = attempt.each.cpus;
      stay.request.memory = attempt.each.memory;
    }
    stays.back().ran += std::max(end - std::max(attempt.placed_at, from), Duration{});
    goes_on = attempt.notice && attempt.notice->cause < scheduler::Cause::time_limit;
  }
  return {};
}

// What the site no longer has is left out of a row, or else the row is.
class Rows {
 public:
  explicit Rows(const scheduler::Site& site)
      : pools_(site::names_of(site.pools)),
        queues_(site::names_of(site.queues)),
        groups_(site::names_of(site.groups)) {
    for (const scheduler::Project& project : site.projects) owners_[project.name] = project.group;
  }

  static constexpr std::string_view header =
      "id,group,project,user,pool,queue,kind,tier,protected,at,duration,workers,gpus,cpus,memory,"
      "gpu_memory,models,urgency,time_limit,expected_run,auto_queue\r\n";

  std::string row(const Stay& stay, Time start) {
    const scheduler::Request& request = stay.request;
    const auto text = [](std::optional<Duration> time) { return time ? to_text(*time) : ""; };
    if (!groups_.contains(request.group) || !pools_.contains(request.pool)) return "";
    const auto& bounds = request.auto_queue;
    return csv_line(std::vector<std::string>{
        std::to_string(stay.id.value),
        request.group,
        owners_[request.project] == request.group ? request.project : "",
        request.user,
        request.pool,
        queues_.contains(request.queue) ? request.queue : "",
        std::string(to_word(request.kind)),
        std::string(to_word(request.tier)),
        request.protected_.value_or(false) ? "true" : "",
        std::to_string((stay.came - start).count()),
        std::to_string(std::min(stay.ran, request.time_limit.value_or(stay.ran)).count()),
        std::to_string(request.workers),
        to_text(request.gpus),
        to_text(request.cpus),
        to_text(request.memory),
        request.gpu_memory ? to_text(request.gpu_memory) : "",
        fmt::to_string(fmt::join(request.models, "|")),
        std::string(to_word(request.urgency)),
        text(request.time_limit),
        text(request.expected_run),
        bounds ? fmt::format("{{max_wait: {}, max_requeues: {}}}", to_text(bounds->max_wait),
                             bounds->max_requeues)
               : ""});
  }

 private:
  site::Names pools_;
  site::Names queues_;
  site::Names groups_;
  std::map<std::string, std::string> owners_;
};

}  // namespace

Result<OwnHistory> own_history(const View& view, const HistorySpan& span) {
  const Time from = span.from.value_or(view.now - usual_span);
  std::vector<Stay> stays;
  for (std::int64_t last = 0;;) {
    const auto workloads = TRY(query_records<scheduler::Workload>(
        view,
        "SELECT record FROM workloads WHERE id > $1 AND (ended_at IS NULL OR ended_at >= $2) ORDER "
        "BY id LIMIT $3",
        {last, stored(from), page_size}));
    if (workloads.empty()) break;
    for (const scheduler::Workload& workload : workloads)
      TRY(add_stays(view, workload, from, stays));
    last = workloads.back().id.value;
  }
  const Time start = stays.empty() ? view.now : std::ranges::min(stays, {}, &Stay::came).came;
  OwnHistory history{TRY(site_file_of(view, start)), std::string(Rows::header)};
  Rows rows(view.scheduler.site());
  for (const Stay& stay : stays) {
    const std::string row = rows.row(stay, start);
    history.trace += row;
    history.workloads += row.empty() ? 0 : 1;
  }
  return history;
}

}  // namespace tenure::platform
