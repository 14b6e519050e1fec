#include "api/views.hpp"

#include <fmt/format.h>

#include "api/loans.hpp"
#include "api/planning.hpp"
#include "base/contains.hpp"
#include "base/table.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "cli/workload_text.hpp"
#include "platform/clock.hpp"

namespace tenure::cli {
namespace {

constexpr Align right = Align::right;

template <class Enum>
std::string word(Enum value) {
  return std::string(to_word(value));
}

std::string name_in(const api::WorkloadNames& names, WorkloadId id) {
  const auto found = names.find(std::to_string(id.value));
  return found == names.end() ? "-" : found->second;
}

std::string standing(const scheduler::Occupant& occupant) {
  if (occupant.phase != scheduler::Phase::running) return word(occupant.phase);
  if (occupant.tier != scheduler::Tier::quota) return word(occupant.tier);
  if (occupant.guaranteed) return "guaranteed";
  return occupant.on_loan ? "on loan" : "borrowing";
}

// What the worker's cards measure, which on a shared card is not its use alone.
std::string measured(const api::PoolOccupancy& pool, const scheduler::NodeView& node,
                     const scheduler::Occupant& occupant) {
  std::vector<std::string> parts;
  const auto first = std::ranges::find(pool.cards, node.name, &platform::CardHealth::node);
  for (auto card = first; card != pool.cards.end() && card->node == node.name; ++card) {
    if (!contains(occupant.cards, card->index) || !(card->idle || card->utilisation)) continue;
    parts.push_back(card->idle ? "idle" : fmt::format("{}%", *card->utilisation));
  }
  return parts.empty() ? "-" : fmt::format("{}", fmt::join(parts, ","));
}

std::string pool_text(const api::PoolOccupancy& pool) {
  const std::string title = "Pool " + pool.pool + (pool.zone.empty() ? "" : ", in " + pool.zone);
  if (pool.nodes.empty()) return line(title + ", has no nodes.");
  Table stock({{"CARDS"}, {"TOTAL", right}, {"USED", right}, {"FREE", right}});
  for (const auto& [model, total, used, free] : pool.models) {
    stock.add({model, to_text(total), to_text(used), to_text(free)});
  }
  Table sizes({{"GPUS A NODE", right}, {"NODES", right}, {"USED", right}, {"FREE", right}});
  for (const auto& [gpus, nodes, used, free] : pool.sizes) {
    sizes.add({std::to_string(gpus), std::to_string(nodes), to_text(used), to_text(free)});
  }
  Table work({{"NODE"},
              {"CARDS"},
              {"ID", right},
              {"NAME"},
              {"KIND"},
              {"USER"},
              {"GROUP"},
              {"GPUS", right},
              {"VRAM", right},
              {"STANDING"},
              {"BUSY"}});
  for (const scheduler::NodeView& node : pool.nodes) {
    for (const scheduler::Occupant& each : node.occupants) {
      work.add({node.name, fmt::format("{}", fmt::join(each.cards, ",")),
                std::to_string(each.workload.value), name_in(pool.names, each.workload),
                word(each.kind), each.user, each.group, to_text(each.gpus),
                each.gpu_memory ? rounded(each.gpu_memory) : "-", standing(each),
                measured(pool, node, each)});
    }
  }
  return line(fmt::format("{}. GPUs in the largest worker that fits now: {}.", title,
                          to_text(pool.largest_worker))) +
         fmt::format("\n{}\n{}\n{}", stock.text(), sizes.text(), work.text());
}

std::string occupancy_text(const std::vector<api::PoolOccupancy>& pools) {
  std::string text;
  for (const api::PoolOccupancy& pool : pools) text += (text.empty() ? "" : "\n") + pool_text(pool);
  return text + simulated_note(pools);
}

std::string queue_text(const std::vector<api::PoolQueue>& pools, const api::Forecasts& forecasts) {
  Table table({{"POOL"},
               {"LANE"},
               {"PLACE", right},
               {"ID", right},
               {"NAME"},
               {"KIND"},
               {"USER"},
               {"GROUP"},
               {"GPUS", right},
               {"MODEL"},
               {"ENTERED"},
               {"HELD BY"},
               {"LIKELY START"}});
  for (const api::PoolQueue& pool : pools) {
    const auto add = [&](const char* lane, const std::vector<scheduler::QueueEntry>& entries) {
      for (const scheduler::QueueEntry& each : entries) {
        const auto start = forecasts.starts.find(std::to_string(each.workload.value));
        table.add({pool.pool, lane, std::to_string(each.position),
                   std::to_string(each.workload.value), name_in(pool.names, each.workload),
                   word(each.kind), each.user, each.group, to_text(each.gpus),
                   each.models.empty() ? "any" : fmt::format("{}", fmt::join(each.models, ",")),
                   local_time(each.entered), word(each.rule),
                   start == forecasts.starts.end() ? "-" : start_text(start->second)});
      }
    };
    add("express", pool.express);
    add("standard", pool.standard);
  }
  return table.text() + simulated_note(pools);
}

std::string loans_text(const std::vector<api::LedgerLine>& loans) {
  Table table({{"LENDER"},
               {"BORROWER"},
               {"WORKLOAD", right},
               {"GPUS", right},
               {"CPUS", right},
               {"MEMORY", right},
               {"SINCE"},
               {"BACK"}});
  for (const api::LedgerLine& loan : loans) {
    std::string back = loan.expected_return ? "due " + local_time(loan.expected_return) : "unknown";
    if (loan.likely_return && loan.likely_return != loan.expected_return)
      back = "likely " + local_time(loan.likely_return);
    if (loan.ending) back = word(*loan.ending) + " " + local_time(loan.end);
    table.add({loan.lender, loan.borrower, std::to_string(loan.workload.value), to_text(loan.gpus),
               loan.cpus ? to_text(loan.cpus) : "-", loan.memory ? rounded(loan.memory) : "-",
               local_time(loan.start), back});
  }
  return table.text() + simulated_note(loans);
}

std::string balances_text(const std::vector<api::GroupBalance>& balances) {
  Table table({{"POOL"},
               {"GROUP"},
               {"MIN", right},
               {"MAX", right},
               {"USE", right},
               {"COMMONS", right},
               {"BORROWED", right},
               {"LENT", right},
               {"ON OFFER", right},
               {"WAITING", right}});
  for (const api::GroupBalance& each : balances) {
    table.add({each.pool, each.group, to_text(each.min.gpus),
               each.max_gpus ? to_text(*each.max_gpus) : "-", to_text(each.use.gpus),
               to_text(each.commons.gpus), to_text(each.borrowed.gpus), to_text(each.lent.gpus),
               each.recalling ? "recalling" : to_text(each.on_offer.gpus),
               std::to_string(each.waiting)});
  }
  return table.text() + simulated_note(balances);
}

std::string windows_text(const std::vector<scheduler::WindowView>& windows) {
  Table table(
      {{"PLAN"}, {"QUEUES"}, {"NOW"}, {"UNTIL"}, {"IN", right}, {"REAPS"}, {"RUNNING", right}});
  for (const scheduler::WindowView& each : windows) {
    const Time now = platform::wall_clock();
    table.add({each.plan, fmt::format("{}", fmt::join(each.queues, ",")),
               each.open ? "open" : "closed", local_time(each.changes),
               each.changes ? to_text(std::max(*each.changes, now) - now) : "-",
               each.reap ? "yes" : "no", std::to_string(each.running.size())});
  }
  return table.text();
}

template <class Reply>
auto view(const char* path, std::string (*render)(const Reply&)) {
  return [=](const Arguments& arguments) {
    return show(arguments, {"GET", path + query_of(arguments, {"--pool", "--search"})}, render);
  };
}

Result<int> queue(const Arguments& arguments) {
  const std::string lanes =
      TRY(send({"GET", "/lanes" + query_of(arguments, {"--pool", "--search"})}));
  if (arguments.has("--json")) {
    TRY(print_json(lanes));
    return 0;
  }
  // An older server makes none.
  const auto forecasts =
      TRY(read_reply<api::Forecasts>(send({"GET", "/forecasts"}).value_or("{}")));
  fmt::print("{}", queue_text(TRY(read_reply<std::vector<api::PoolQueue>>(lanes)), forecasts));
  return 0;
}

Result<int> loans(const Arguments& arguments) {
  const std::string query = query_of(arguments, {"--all", "--group", "--pool"});
  return present(arguments, TRY(get_all_pages("/loans" + query)), loans_text);
}

}  // namespace

Subject view_commands() {
  const Parameter pool{"--pool NAME", "Only this pool"};
  return {"Views",
          {{"occupancy",
            "Show each pool's cards, and what runs on them",
            {pool, json_flag},
            {"tenure occupancy"},
            view("/occupancy", occupancy_text)},
           {"queue",
            "Show what waits, in the order it would start; or see and change queues",
            {pool,
             {"--search TEXT", "Only entries with this in their id, name, user, group or project"},
             json_flag},
            {"tenure queue --pool default"},
            queue},
           {"loans",
            "Show who has borrowed from whom",
            {{"-a,--all", "Include loans that have ended"},
             {"--group NAME", "Only what this group lends or borrows"},
             pool,
             json_flag},
            {"tenure loans", "tenure loans --all --group vision"},
            loans},
           {"balances",
            "Show each group's GPUs: its Min, use, borrowing and lending",
            {json_flag},
            {"tenure balances"},
            view("/balances", balances_text)},
           {"windows",
            "Show when each plan's queues next open or close",
            {json_flag},
            {"tenure windows"},
            view("/windows", windows_text)}}};
}

}  // namespace tenure::cli
