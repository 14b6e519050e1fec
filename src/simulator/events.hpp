#pragma once

#include "base/json.hpp"
#include "simulator/scenario.hpp"
#include "site/site_file.hpp"

namespace tenure::simulator {

struct CardEntry {
  std::string node;
  int card = 0;
};
BOOST_DESCRIBE_STRUCT(CardEntry, (), (node, card))

struct MaintenanceEntry {
  std::string node;
  std::optional<Duration> from;
  Duration until{};
};
BOOST_DESCRIBE_STRUCT(MaintenanceEntry, (), (node, from, until))

struct ResizeEntry : site::Amounts {
  std::string id;
  std::optional<int> workers;
};
BOOST_DESCRIBE_STRUCT(ResizeEntry, (site::Amounts), (id, workers))

struct UrgencyEntry {
  std::string id;
  scheduler::Urgency to = scheduler::Urgency::normal;
};
BOOST_DESCRIBE_STRUCT(UrgencyEntry, (), (id, to))

struct BudgetEntry : site::Budget {
  std::string group;
};
BOOST_DESCRIBE_STRUCT(BudgetEntry, (site::Budget), (group))

// An entry of `events`: a time, and one of the other keys.
struct EventEntry {
  Duration at{};
  std::optional<std::string> cancel;
  std::optional<std::string> promote;
  std::optional<std::string> demote;
  std::optional<std::string> to_default_queue;
  std::optional<std::string> rerun;
  std::optional<ResizeEntry> resize;
  std::optional<UrgencyEntry> urgency;
  std::optional<std::string> node_down;
  std::optional<std::string> node_up;
  std::optional<std::string> cordon;
  std::optional<std::string> uncordon;
  std::optional<CardEntry> card_down;
  std::optional<CardEntry> exclude_card;
  std::optional<CardEntry> card_up;
  std::optional<MaintenanceEntry> maintenance;
  std::optional<BudgetEntry> budget;
};
BOOST_DESCRIBE_STRUCT(EventEntry, (),
                      (at, cancel, promote, demote, to_default_queue, rerun, resize, urgency,
                       node_down, node_up, cordon, uncordon, card_down, exclude_card, card_up,
                       maintenance, budget))

// Checks the entries against a scenario's site and jobs, and puts them in order of time.
Result<std::vector<Event>> read_events(const std::vector<EventEntry>& entries,
                                       const Scenario& scenario, const SourceLines& lines);

}  // namespace tenure::simulator
