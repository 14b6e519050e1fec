#include "api/loans.hpp"

#include "api/subjects.hpp"
#include "backends/backend.hpp"
#include "platform/loans/history.hpp"
#include "platform/loans/ledger.hpp"
#include "platform/planning/forecaster.hpp"
#include "platform/site/machines.hpp"
#include "platform/workloads/privacy.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::api {
namespace {

constexpr Permission read_loans{"loans.read"};

template <class Marked, class Plain>
std::vector<Marked> marked(const Read& read, const std::vector<Plain>& entries) {
  const bool simulated = platform::is_simulated(*read.backend.inventory());
  std::vector<Marked> all;
  all.reserve(entries.size());
  for (const Plain& entry : entries) all.push_back({entry, simulated});
  return all;
}

Result<std::vector<LedgerLine>> ledger(const View& view, const platform::LoanFilter& filter) {
  auto lines = marked<LedgerLine>(view, TRY(platform::list_loans(view, filter)));
  std::vector<WorkloadId> ids;
  std::ranges::transform(lines, std::back_inserter(ids), &LedgerLine::workload);
  auto labels = TRY(platform::labels_for_caller(view, ids));
  const bool any_is_open =
      std::ranges::any_of(lines, [](const LedgerLine& line) { return !line.end; });
  const auto ends =
      any_is_open ? TRY(view.forecaster->likely_ends(view)) : std::map<WorkloadId, Time>{};
  for (LedgerLine& line : lines) {
    if (!line.end && ends.contains(line.workload)) line.likely_return = ends.at(line.workload);
    line.name = labels[line.workload].name;
    line.user = labels[line.workload].user;
  }
  return lines;
}

Result<platform::BudgetHistory> history(const Read& read, const platform::HistoryQuery& query) {
  platform::BudgetHistory past = TRY(platform::budget_history(read, query));
  past.simulated = platform::is_simulated(*read.backend.inventory());
  return past;
}

Result<std::vector<GroupBalance>> balances(const View& view) {
  std::vector<scheduler::Balance> visible;
  for (const scheduler::Balance& balance : view.scheduler.balances()) {
    const Target target{.group = balance.group, .pool = balance.pool};
    if (TRY(holds(view, view.caller, read_loans, target))) visible.push_back(balance);
  }
  return marked<GroupBalance>(view, visible);
}

}  // namespace

Routes loan_routes() {
  return {
      route({"GET", "/api/v1/loans", "listLoans", filtered(read_loans),
             "The ledger: open loans, or all, oldest first"},
            ledger),
      route({"GET", "/api/v1/balances", "listBalances", filtered(read_loans),
             "Each group's Min, use, borrowing and lending, in each pool"},
            balances),
      route({"GET", "/api/v1/groups/{group}/history", "getGroupHistory", read_loans,
             "A group's Min, Max, use, borrowing and lending over time"},
            history),
  };
}

}  // namespace tenure::api
