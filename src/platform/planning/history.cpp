#include "platform/planning/history.hpp"

#include <fmt/format.h>

#include "base/quantity.hpp"
#include "platform/audit/spreadsheet.hpp"
#include "platform/clock.hpp"
#include "platform/site/stored.hpp"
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
      "gpu_memory,models,auto_queue\r\n";

  std::string row(const scheduler::Workload& workload, Duration at, std::int64_t seconds) {
    const scheduler::Request& request = workload.request;
    if (!groups_.contains(request.group) || !pools_.contains(request.pool)) return "";
    const auto& bounds = request.auto_queue;
    return csv_line(std::vector<std::string>{
        std::to_string(workload.id.value), request.group,
        owners_[request.project] == request.group ? request.project : "", request.user,
        request.pool, queues_.contains(request.queue) ? request.queue : "",
        std::string(to_word(request.kind)), std::string(to_word(request.tier)),
        request.protected_.value_or(false) ? "true" : "", std::to_string(at.count()),
        std::to_string(seconds), std::to_string(request.workers), to_text(request.gpus),
        to_text(request.cpus), to_text(request.memory),
        request.gpu_memory ? to_text(request.gpu_memory) : "",
        fmt::to_string(fmt::join(request.models, "|")),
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
  std::vector<std::pair<scheduler::Workload, std::int64_t>> ran;  // with its seconds
  Time start = view.now;
  for (std::int64_t last = 0;;) {
    const store::Rows rows =
        TRY(view.db.query("SELECT id, record, (SELECT CAST(sum(coalesce(s.ended_at, $3) - "
                          "s.began_at) AS BIGINT) FROM stretches s WHERE s.workload_id = w.id) "
                          "FROM workloads w WHERE id > $1 AND (ended_at IS NULL OR ended_at >= $2) "
                          "ORDER BY id LIMIT $4",
                          {last, stored(from), stored(view.now), page_size}));
    if (rows.empty()) break;
    for (const store::Row& row : rows) {
      if (row.is_null(2)) continue;
      ran.emplace_back(TRY(decode_record<scheduler::Workload>(row.text(1))),
                       std::max<std::int64_t>(row.integer(2), 0));
      start = std::min(start, ran.back().first.progress.submitted);
    }
    last = rows.back().integer(0);
  }
  OwnHistory history{TRY(site_file_of(view, start)), std::string(Rows::header)};
  Rows rows(view.scheduler.site());
  for (const auto& [workload, seconds] : ran) {
    const std::string row = rows.row(workload, workload.progress.submitted - start, seconds);
    history.trace += row;
    history.workloads += row.empty() ? 0 : 1;
  }
  return history;
}

}  // namespace tenure::platform
