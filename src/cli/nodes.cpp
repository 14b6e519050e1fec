#include <fmt/format.h>

#include "base/table.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "platform/cards/health.hpp"
#include "platform/clock.hpp"
#include "scheduler/records.hpp"

namespace tenure::cli {
namespace {

using scheduler::Condition;

template <class T>
std::string list_or_dash(const std::vector<T>& items) {
  return items.empty() ? "-" : fmt::format("{}", fmt::join(items, ", "));
}

std::string nodes_text(const std::vector<Condition>& nodes) {
  Table table({{"NODE"}, {"STATE"}, {"EXCLUDED CARDS"}, {"FAULTY CARDS"}, {"MAINTENANCE"}});
  for (const Condition& node : nodes) {
    std::vector<std::string> periods;
    periods.reserve(node.maintenance.size());
    for (const auto& [from, until] : node.maintenance) {
      periods.push_back(local_time(from) + " to " + local_time(until));
    }
    const char* state = node.cordoned ? "cordoned" : node.unschedulable ? "unschedulable" : "up";
    table.add({node.node, node.down ? "down" : state, list_or_dash(node.excluded),
               list_or_dash(node.faulty), list_or_dash(periods)});
  }
  return table.text();
}

std::string state_of(const platform::CardHealth& card) {
  if (card.fault) {
    return fmt::format("faulty since {}. {}", local_time(card.fault->since), card.fault->reason);
  }
  std::vector<std::string> programs;
  programs.reserve(card.foreign.size());
  for (const backends::ForeignProcess& process : card.foreign) {
    programs.push_back(fmt::format("{} ({}, pid {})", process.program, process.user, process.pid));
  }
  if (!programs.empty()) return "withheld: used by " + list_or_dash(programs);
  return card.idle ? "idle since " + local_time(card.quiet_since) : "well";
}

std::string cards_text(const std::vector<platform::CardHealth>& cards) {
  if (cards.empty()) return line("No card is measured. Simulated ones never are.");
  constexpr Align right = Align::right;
  Table table(
      {{"NODE"}, {"CARD", right}, {"BUSY", right}, {"VRAM", right}, {"HEAT", right}, {"STATE"}});
  for (const platform::CardHealth& card : cards) {
    table.add({card.node, std::to_string(card.index),
               card.utilisation ? fmt::format("{}%", *card.utilisation) : "-",
               card.memory_used ? rounded(*card.memory_used) : "-",
               card.temperature ? fmt::format("{} C", *card.temperature) : "-", state_of(card)});
  }
  return table.text();
}

Result<int> change(const Arguments& arguments, Call call) {
  call.path = path_of("nodes", arguments.text("NODE")) + call.path;
  return show(arguments, call, +[](const Condition& node) { return nodes_text({node}); });
}

auto node_action(const char* path) {
  return [=](const Arguments& arguments) { return change(arguments, {"POST", path}); };
}

auto card_action(const char* path) {
  return [=](const Arguments& arguments) {
    return change(arguments, {"POST", path_of("cards", arguments.text("CARD")) + path});
  };
}

Result<int> maintenance(const Arguments& arguments) {
  const bool clear = arguments.has("--clear");
  if (int{clear} + int{arguments.has("--until")} + int{arguments.has("--for")} != 1 ||
      (clear && arguments.has("--from"))) {
    return fail(Fault::invalid, "give either --until or --for, or else --clear alone");
  }
  if (clear) return change(arguments, {"DELETE", "/maintenance"});
  scheduler::Maintenance period{.from = platform::wall_clock()};
  Duration length{};
  TRY(read_option(arguments, "--from", period.from));
  TRY(read_option(arguments, "--for", length));
  period.until = period.from + length;
  TRY(read_option(arguments, "--until", period.until));
  return change(arguments, {"POST", "/maintenance", to_json_text(period)});
}

Result<int> list(const Arguments& arguments) {
  return show(arguments, {"GET", "/nodes"}, nodes_text);
}

Result<int> list_cards(const Arguments& arguments) {
  return show(arguments, {"GET", "/cards"}, cards_text);
}

}  // namespace

Subject node_commands() {
  const Parameter node{"NODE", "The node's name, as `tenure node list` has it"};
  const Parameter card{"CARD", "The card's index, from 0"};
  return {"Site",
          {{.name = "node", .summary = "Take nodes and cards out of service, and back"},
           {"node list", "Show each node's condition", {json_flag}, {"tenure node list"}, list},
           {"node cards",
            "Show each card's measured use, foreign processes and fault",
            {json_flag},
            {"tenure node cards"},
            list_cards},
           {"node cordon",
            "Have a node keep its work and take no more",
            {node, json_flag},
            {"tenure node cordon gpu1"},
            node_action("/cordon")},
           {"node uncordon",
            "Have it take work again",
            {node, json_flag},
            {"tenure node uncordon gpu1"},
            node_action("/uncordon")},
           {"node maintenance",
            "Plan a period in which a node runs nothing",
            {node,
             {"--from TIME", "Its start, in RFC 3339 (default: now)"},
             {"--until TIME", "Its end"},
             {"--for DURATION", "Or its length"},
             {"--clear", "End or call off all of the node's maintenance"},
             json_flag},
            {"tenure node maintenance gpu1 --from 2027-03-27T08:00:00+01:00 --for 4h",
             "tenure node maintenance gpu1 --clear"},
            maintenance},
           {"node exclude",
            "Have a card keep its work and take no more",
            {node, card, json_flag},
            {"tenure node exclude gpu1 3"},
            card_action("/exclude")},
           {"node include",
            "Offer an excluded or faulty card again",
            {node, card, json_flag},
            {"tenure node include gpu1 3"},
            card_action("/include")}}};
}

}  // namespace tenure::cli
