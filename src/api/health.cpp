#include "backends/health.hpp"
#include "api/subjects.hpp"
#include "backends/backend.hpp"
#include "base/quantity.hpp"
#include "platform/site/machines.hpp"
#include "platform/usage/allowances.hpp"
#include "platform/usage/report.hpp"
#include "platform/workloads/table.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::api {
namespace {

using scheduler::Balance;

constexpr Permission read_metrics{"metrics.read"};

// Prometheus' text format.
class Gauges {
 public:
  using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  void begin(std::string_view name, std::string_view help, std::string_view type = "gauge") {
    name_ = fmt::format("tenure_{}", name);
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
  }

  void add(Labels labels, std::string_view value) {
    std::string list;
    for (const auto& [name, text] : labels) {
      // For text without control characters, JSON's escapes are also Prometheus'.
      list +=
          fmt::format("{}{}={}", list.empty() ? "{" : ",", name, to_json_text(std::string(text)));
    }
    text_ += fmt::format("{}{}{} {}\n", name_, list, list.empty() ? "" : "}", value);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string name_;
  std::string text_;
};

Result<> add_pools(Gauges& gauges, const scheduler::Scheduler& scheduler) {
  gauges.begin("gpus", "GPUs that are used, free, or neither (held or out of service).");
  for (const scheduler::Pool& pool : scheduler.site().pools) {
    const scheduler::Occupancy occupancy = TRY(scheduler.occupancy(pool.name));
    for (const auto& [model, total, used, free] : occupancy.models) {
      const auto add = [&](std::string_view state, MilliGpu gpus) {
        gauges.add({{"pool", pool.name}, {"model", model}, {"state", state}}, to_text(gpus));
      };
      add("used", used);
      add("free", free);
      add("unavailable", total - used - free);
    }
  }
  return {};
}

void add_groups(Gauges& gauges, const std::vector<Balance>& balances) {
  const auto add = [&](std::string_view name, std::string_view help, Resources Balance::* part) {
    gauges.begin(name, help);
    for (const Balance& balance : balances) {
      gauges.add({{"pool", balance.pool}, {"group", balance.group}}, to_text((balance.*part).gpus));
    }
  };
  add("group_min_gpus", "GPUs that a group is guaranteed.", &Balance::min);
  add("group_used_gpus", "GPUs that a group uses.", &Balance::use);
  add("group_borrowed_gpus", "GPUs that a group has on loan.", &Balance::borrowed);
  add("group_lent_gpus", "GPUs that a group has lent.", &Balance::lent);
}

void add_cards(Gauges& gauges, const std::vector<backends::CardReading>& readings) {
  const auto add = [&](const backends::CardReading& card, std::string_view value) {
    gauges.add({{"node", card.node}, {"card", std::to_string(card.index)}}, value);
  };
  gauges.begin("card_utilisation_percent", "How much of the time a card computes.");
  for (const backends::CardReading& card : readings) {
    if (card.utilisation) add(card, std::to_string(*card.utilisation));
  }
  gauges.begin("card_memory_used_bytes", "A card's memory that is in use.");
  for (const backends::CardReading& card : readings) {
    if (card.memory_used) add(card, std::to_string(card.memory_used->value));
  }
}

Result<> add_usage(Gauges& gauges, const Read& read) {
  const std::vector<platform::UsageCount> counts = TRY(platform::usage_counts(read));
  const auto add = [&](std::string_view name, std::string_view help, bool of_storage, auto figure) {
    gauges.begin(name, help, "counter");
    for (const auto& [group, project, user, tier, usage] : counts) {
      if ((tier == platform::UsageTier::storage) != of_storage) continue;
      gauges.add({{"group", group}, {"project", project}, {"user", user}, {"tier", to_word(tier)}},
                 fmt::to_string(std::invoke(figure, usage)));
    }
  };
  using platform::Usage;
  add("gpu_hours_total", "GPU-hours that work has held.", false, &Usage::gpu_hours);
  add("cpu_hours_total", "CPU-hours that work has held.", false, &Usage::cpu_hours);
  add("cost_total", "What Spot and on-demand work has cost.", false, &Usage::cost);
  add("starts_total", "Attempts that have started.", false, &Usage::starts);
  add("wait_seconds_total", "The time that those waited.", false, &Usage::waited);
  add("storage_gib_hours_total", "GiB-hours that volumes have held.", true,
      &Usage::storage_gib_hours);
  gauges.begin("allowance_used_ratio",
               "The part of a project's allowance that it has used in this term.");
  for (const platform::ProjectAllowance& one : TRY(platform::all_allowances(read))) {
    const auto part = [](double used, std::optional<double> allowed) {
      return allowed > 0 ? used / *allowed : allowed ? 1 : 0;
    };
    gauges.add({{"project", one.project}},
               fmt::to_string(std::max(part(one.used_gpu_hours, one.gpu_hours),
                                       part(one.used_cost, one.cost))));
  }
  return {};
}

Result<Text> metrics(const View& view) {
  Gauges gauges;
  gauges.begin("workloads", "Workloads that have not ended.");
  for (const auto& [state, count] : TRY(platform::count_live(view))) {
    gauges.add({{"state", to_word(state)}}, std::to_string(count));
  }
  TRY(add_pools(gauges, view.scheduler));
  add_groups(gauges, view.scheduler.balances());
  add_cards(gauges, view.backend.readings());
  TRY(add_usage(gauges, view));
  gauges.begin("simulated", "1 if the cards are stand-ins.");
  gauges.add({}, platform::is_simulated(*view.backend.inventory()) ? "1" : "0");
  return Text{gauges.text()};
}

Result<Text> health(const Read& read) {
  TRY(read.db.execute("SELECT count(*) FROM migrations"));
  return Text{"ok\n"};
}

}  // namespace

Routes health_routes() {
  return {
      route({"GET", "/healthz", "getHealth", platform::anyone,
             "Whether the server can read its store"},
            health),
      route({"GET", "/metrics", "getMetrics", read_metrics,
             "Gauges and counters, in Prometheus' text format"},
            metrics),
  };
}

}  // namespace tenure::api
