#include "simulator/events.hpp"

#include <algorithm>
#include <ranges>

#include "base/nearest.hpp"
#include "base/text.hpp"
#include "site/compile.hpp"

namespace tenure::simulator {
namespace {

using site::At;

class EventReader {
 public:
  explicit EventReader(const Scenario& scenario)
      : scenario_(&scenario), groups_(site::names_of(scenario.site.groups)) {
    for (std::size_t i = 0; const Job& job : scenario.jobs) jobs_.emplace(job.name, i++);
    for (const scheduler::Pool& pool : scenario.site.pools) {
      for (const scheduler::Node& node : pool.nodes) cards_.emplace(node.name, node.devices.size());
    }
  }

  [[nodiscard]] Result<Change> read(const EventEntry& entry, const At& at) const {
    using enum JobChange::Verb;
    using enum NodeChange::Verb;
    std::vector<Result<Change>> changes;
    const auto take = [&](const auto& given, std::string_view key, const auto&... verb) {
      if (given) changes.push_back(change(verb..., *given, at / key));
    };
    take(entry.cancel, "cancel", JobChange{cancel});
    take(entry.promote, "promote", JobChange{promote});
    take(entry.demote, "demote", JobChange{demote});
    take(entry.to_default_queue, "to_default_queue", JobChange{to_default_queue});
    take(entry.rerun, "rerun", JobChange{restart});
    take(entry.resize, "resize");
    take(entry.urgency, "urgency");
    take(entry.node_down, "node_down", NodeChange{down});
    take(entry.node_up, "node_up", NodeChange{up});
    take(entry.cordon, "cordon", NodeChange{cordon});
    take(entry.uncordon, "uncordon", NodeChange{uncordon});
    take(entry.card_down, "card_down", card_down);
    take(entry.exclude_card, "exclude_card", exclude_card);
    take(entry.card_up, "card_up", card_up);
    take(entry.maintenance, "maintenance", entry.at);
    take(entry.budget, "budget");
    if (changes.size() == 1) return changes.front();
    return at.fail("an event has 'at' and one action, such as 'cancel', but this has {}",
                   changes.size());
  }

 private:
  Result<Change> change(JobChange made, const std::string& id, const At& at) const {
    const auto found = jobs_.find(id);
    if (found == jobs_.end()) {
      return at.fail("{}", unknown_name("workload", id, std::views::keys(jobs_)));
    }
    if (jobs_.count(id) > 1) return at.fail("several workloads are named {}", in_quotes(id));
    made.job = found->second;
    TRY(at.locate(scheduler::check_form(made.applied_to(scenario_->jobs[made.job].request))));
    return made;
  }

  Result<Change> change(const ResizeEntry& resize, const At& at) const {
    return change({.verb = JobChange::Verb::restart,
                   .workers = resize.workers,
                   .gpus = resize.gpus,
                   .cpus = resize.cpus,
                   .memory = resize.memory},
                  resize.id, at);
  }

  Result<Change> change(const UrgencyEntry& urgency, const At& at) const {
    return change({.verb = JobChange::Verb::set_urgency, .urgency = urgency.to}, urgency.id, at);
  }

  Result<Change> change(NodeChange made, const std::string& node, const At& at) const {
    if (!cards_.contains(node)) {
      return at.fail("{}", unknown_name("node", node, std::views::keys(cards_)));
    }
    made.node = node;
    return made;
  }

  Result<Change> change(NodeChange::Verb verb, const CardEntry& card, const At& at) const {
    Change made = TRY(change(NodeChange{.verb = verb, .card = card.card}, card.node, at));
    TRY((at / "card").within(card.card, 0, cards_.at(card.node) - 1));
    return made;
  }

  Result<Change> change(Duration now, const MaintenanceEntry& entry, const At& at) const {
    const Duration from = entry.from.value_or(now);
    if (entry.until <= from) {
      return (at / "until")
          .fail("second {} is not after the start, second {}", entry.until.count(), from.count());
    }
    const Time start = scenario_->start;
    return change(NodeChange{.verb = NodeChange::Verb::maintain,
                             .maintenance = {start + from, start + entry.until}},
                  entry.node, at);
  }

  Result<Change> change(const BudgetEntry& entry, const At& at) const {
    TRY((at / "group").known("group", entry.group, groups_));
    return BudgetChange{entry.group, TRY(site::compile_budget(entry, scenario_->site.pools, at))};
  }

  const Scenario* scenario_;
  site::Names groups_;
  std::multimap<std::string_view, std::size_t> jobs_;
  std::map<std::string_view, int> cards_;  // how many each node has
};

}  // namespace

scheduler::Request JobChange::applied_to(scheduler::Request request) const {
  request.workers = workers.value_or(request.workers);
  request.gpus = gpus.value_or(request.gpus);
  request.cpus = cpus.value_or(request.cpus);
  request.memory = memory.value_or(request.memory);
  return request;
}

Result<std::vector<Event>> read_events(const std::vector<EventEntry>& entries,
                                       const Scenario& scenario, const SourceLines& lines) {
  std::vector<Event> events;
  if (entries.empty()) return events;
  const EventReader reader(scenario);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Change change = TRY(reader.read(entries[i], At(lines, "events")[i]));
    events.push_back({entries[i].at, std::move(change)});
  }
  std::ranges::stable_sort(events, {}, &Event::at);
  return events;
}

}  // namespace tenure::simulator
