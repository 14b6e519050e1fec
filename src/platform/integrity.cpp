#include "platform/integrity.hpp"

#include "base/quantity.hpp"
#include "platform/clock.hpp"
#include "platform/site/stored.hpp"
#include "platform/workloads/attempts.hpp"
#include "platform/workloads/table.hpp"
#include "store/migrations.hpp"

namespace tenure::platform {
namespace {

using scheduler::Phase;

constexpr std::size_t most_faults = 100;

class Inspection {
 public:
  explicit Inspection(store::Connection& db) : transaction_{db, wall_clock()} {}

  Result<Integrity> run() {
    if (transaction_.db.dialect() == store::Dialect::sqlite) {
      TRY(none("The file is damaged: {}",
               "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'"));
      TRY(none("A row of {} names one that is missing",
               R"(SELECT "table" FROM pragma_foreign_key_check)"));
    }
    if (const auto site = stored_site(transaction_); !site)
      note("The site cannot be read: " + site.error().message);
    for (std::int64_t last = 0;;) {
      const store::Rows rows = TRY(transaction_.db.query(
          "SELECT id FROM workloads WHERE id > $1 ORDER BY id LIMIT 1000", {last}));
      if (rows.empty()) break;
      for (const store::Row& row : rows) {
        last = row.integer(0);
        const Result<> sound = inspect(WorkloadId{last});
        if (!sound && sound.error().fault == Fault::unavailable)
          return std::unexpected(sound.error());
        if (!sound) note(fmt::format("Workload {}: {}", last, sound.error().message));
        ++found_.workloads;
      }
    }
    for (const auto& [card, held] : cards_) {
      if (held > one_gpu)
        note(fmt::format("Card {} of {} is given out {} times over", card.second, card.first,
                         to_text(held)));
    }
    for (const auto& loan : TRY(query_records<scheduler::Loan>(
             transaction_, "SELECT record FROM loans WHERE ended_at IS NULL"))) {
      if (!holders_.contains(loan.workload))
        note(fmt::format("Workload {} has a loan, and holds nothing", loan.workload.value));
    }
    return found_;
  }

 private:
  void note(std::string fault) {
    if (found_.faults.size() < most_faults) found_.faults.push_back(std::move(fault));
  }

  Result<> none(std::string_view fault, std::string_view sql) {
    for (const store::Row& row : TRY(transaction_.db.query(sql, {})))
      note(fmt::format(fmt::runtime(fault), row.text(0)));
    return {};
  }

  Result<> inspect(WorkloadId id) {
    const scheduler::Workload record = TRY(record_of(transaction_, id));
    const scheduler::Progress& progress = record.progress;
    const Workload shown = TRY(find_workload(transaction_, id));
    if (has_ended(shown.state) != record.ended() || shown.ended_at.has_value() != record.ended()) {
      return fail(Fault::conflict, "it is listed as {}, and its record says {}",
                  to_word(shown.state), to_word(progress.phase));
    }
    const bool holds = progress.phase == Phase::running || progress.phase == Phase::leaving;
    if (holds || progress.phase == Phase::claiming) holders_.insert(id);
    const std::vector<Attempt> attempts = TRY(attempts_of(transaction_, id));
    if (std::ssize(attempts) != progress.attempt) {
      return fail(Fault::conflict, "it has started {} times, and has {} attempts", progress.attempt,
                  attempts.size());
    }
    for (const Attempt& attempt : attempts) {
      if (!attempt.ended_at && (!holds || attempt.number != progress.attempt)) {
        return fail(Fault::conflict, "its attempt {} never ended", attempt.number);
      }
    }
    if (!holds) return metered(id, {}, 0);
    for (const scheduler::Seat& seat : progress.placement) {
      for (const int card : seat.gpus)
        cards_[{seat.node, card}] += MilliGpu{progress.charge.value / std::ssize(seat.gpus)};
    }
    return metered(id, progress.charge * std::ssize(progress.placement), 1);
  }

  Result<> metered(WorkloadId id, MilliGpu held, std::size_t stretches) {
    const store::Rows open = TRY(transaction_.db.query(
        "SELECT gpus FROM stretches WHERE workload_id = $1 AND volume_id = 0 AND ended_at IS NULL",
        {id.value}));
    if (open.size() == stretches && (open.empty() || open[0].integer(0) == held.value)) return {};
    return fail(Fault::conflict, "it holds {} GPUs, and its usage says otherwise", to_text(held));
  }

  Transaction transaction_;
  Integrity found_;
  std::set<WorkloadId> holders_;
  std::map<std::pair<std::string, int>, MilliGpu> cards_;
};

}  // namespace

Result<Integrity> check_integrity(store::Connection& db) {
  const std::vector<std::string> applied = TRY(store::applied_migrations(db));
  if (TRY(store::migrations_named(applied, store::migrations())).size() ==
      store::migrations().size()) {
    return Inspection(db).run();
  }
  return fail(Fault::conflict,
              "this database is empty, or from an earlier release; start the server on it first");
}

}  // namespace tenure::platform
