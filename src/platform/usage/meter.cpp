#include "platform/usage/meter.hpp"

#include <cmath>
#include <set>

#include "platform/clock.hpp"
#include "platform/storage/table.hpp"
#include "platform/workloads/attempts.hpp"

namespace tenure::platform {
namespace {

using scheduler::Phase;
using scheduler::Tier;

constexpr const char* began_document = "usage_began";

struct Stretch {
  WorkloadId workload{0};
  int attempt = 0;
  std::int64_t volume = 0;
  std::string user;
  std::string project;
  std::string group;
  std::string pool;
  UsageTier tier = UsageTier::storage;
  Resources held;  // its memory is a volume's bytes
  double price = 0;
  std::optional<Duration> waited;
  Time began{};
  std::optional<Time> ended;
};

Result<> insert(const Transaction& transaction, const Stretch& one) {
  return transaction.db.execute(
      "INSERT INTO stretches (id, workload_id, attempt, volume_id, user_name, project, group_name, "
      "pool, "
      "tier, gpus, cpus, mebibytes, price, waited, began_at, ended_at) VALUES ((SELECT "
      "coalesce(max(id), 0) + 1 "
      "FROM stretches), $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)",
      {one.workload.value, std::int64_t{one.attempt}, one.volume, one.user, one.project, one.group,
       one.pool, std::string(to_word(one.tier)), one.held.gpus.value, one.held.cpus.value,
       one.held.memory.value >> 20, std::int64_t{std::llround(one.price * price_units)},
       one.waited ? store::Value{one.waited->count()} : store::Value{}, stored(one.began),
       stored_or_null(one.ended)});
}

Stretch stretch_of(const scheduler::Site& site, const scheduler::Workload& workload,
                   bool is_guaranteed) {
  const scheduler::Request& request = workload.request;
  Stretch stretch{.workload = workload.id,
                  .user = request.user,
                  .project = request.project,
                  .group = request.group,
                  .pool = request.pool};
  stretch.tier = is_guaranteed ? UsageTier::guaranteed : UsageTier::borrowed;
  if (request.tier == Tier::quota) return stretch;
  const auto pool = std::ranges::find(site.pools, request.pool, &scheduler::Pool::name);
  const scheduler::Prices prices = pool == site.pools.end() ? scheduler::Prices{} : pool->prices;
  stretch.tier = request.tier == Tier::spot ? UsageTier::spot : UsageTier::on_demand;
  stretch.price = request.tier == Tier::spot ? prices.spot : prices.on_demand;
  return stretch;
}

// A command may have ended while the server was down, and so before its last stretch began.
Result<Duration> end_attempt(const Transaction& transaction, WorkloadId id, int number) {
  const Attempt attempt = TRY(find_attempt(transaction, {id, number}));
  const Time end = std::max(attempt.ended_at.value_or(transaction.now), attempt.placed_at);
  TRY(
      transaction.db.execute("UPDATE stretches SET ended_at = $3, began_at = CASE WHEN began_at < "
                             "$3 THEN began_at ELSE $3 END "
                             "WHERE workload_id = $1 AND volume_id = 0 AND attempt = $2 AND "
                             "(ended_at IS NULL OR ended_at > $3)",
                             {id.value, std::int64_t{number}, stored(end)}));
  return end - attempt.placed_at;
}

Result<> add_run(const Transaction& transaction, WorkloadId id, Duration ran) {
  return transaction.db.execute(
      "INSERT INTO runs (id, workload_id, seconds) VALUES ((SELECT coalesce(max(id), 0) + 1 FROM "
      "runs), $1, $2)",
      {id.value, ran.count()});
}

Result<> close(const Transaction& transaction, std::int64_t stretch, Time at) {
  return transaction.db.execute("UPDATE stretches SET ended_at = $2 WHERE id = $1",
                                {stretch, stored(at)});
}

Result<> meter_attempts(const Transaction& transaction, Stretch stretch,
                        const scheduler::Workload& workload) {
  Duration last{-1};
  for (const Attempt& attempt : TRY(attempts_of(transaction, workload.id))) {
    const auto workers = std::ssize(attempt.placement);
    stretch.attempt = attempt.number;
    stretch.held = {attempt.each.gpus * workers, attempt.each.cpus * workers};
    stretch.began = attempt.placed_at;
    stretch.ended =
        attempt.ended_at ? std::optional(std::max(*attempt.ended_at, stretch.began)) : std::nullopt;
    last = stretch.ended.value_or(stretch.began) - stretch.began;
    TRY(insert(transaction, stretch));
  }
  return workload.ended() && last >= Duration{} ? add_run(transaction, workload.id, last)
                                                : Result<>{};
}

}  // namespace

Result<> meter_work(const Transaction& transaction, const scheduler::Site& site,
                    const scheduler::Workload& workload) {
  const scheduler::Progress& progress = workload.progress;
  if (progress.attempt == 0) return {};
  const bool holds = progress.phase == Phase::running || progress.phase == Phase::leaving;
  Stretch next = stretch_of(site, workload, progress.guaranteed);
  next.began = progress.started;
  next.waited = std::max(progress.started - progress.entered, Duration{});
  for (const store::Row& open :
       TRY(transaction.db.query("SELECT id, attempt, tier, began_at FROM stretches WHERE "
                                "workload_id = $1 AND volume_id = 0 AND ended_at IS NULL",
                                {workload.id.value}))) {
    if (!holds || open.integer(1) != progress.attempt) {
      const Duration ran =
          TRY(end_attempt(transaction, workload.id, static_cast<int>(open.integer(1))));
      if (workload.ended()) TRY(add_run(transaction, workload.id, ran));
      continue;
    }
    // Work that has been given notice is no longer guaranteed, but has not begun to borrow.
    if (open.text(2) == to_word(next.tier) || progress.phase == Phase::leaving) return {};
    next.began = std::max(transaction.now, time_from(open.integer(3)));
    next.waited.reset();
    TRY(close(transaction, open.integer(0), next.began));
  }
  if (!holds) return {};
  const auto workers = std::ssize(progress.placement);
  next.attempt = progress.attempt;
  next.held = {progress.charge * workers, workload.request.cpus * workers};
  return insert(transaction, next);
}

Result<> meter_volume(const Transaction& transaction, const VolumeRecord& volume, Bytes used) {
  const std::int64_t mebibytes = used.value >> 20;
  for (const store::Row& open :
       TRY(transaction.db.query("SELECT id, mebibytes, group_name FROM stretches WHERE workload_id "
                                "= 0 AND volume_id = $1 AND ended_at IS NULL",
                                {volume.id}))) {
    if (open.integer(1) == mebibytes && open.text(2) == volume.group) return {};
    TRY(close(transaction, open.integer(0), transaction.now));
  }
  if (mebibytes == 0) return {};
  return insert(transaction, {.volume = volume.id,
                              .project = volume.project.value_or(""),
                              .group = volume.group,
                              .held = {.memory = used},
                              .began = transaction.now});
}

// What terms each attempt had was not kept, so all of a workload's count as borrowed if it ever had
// a loan, and prices are today's.
Result<> meter_the_past(const Transaction& transaction, const scheduler::Site& site) {
  if (TRY(load_document(transaction, began_document))) return {};
  std::set<WorkloadId> borrowers;
  for (const auto& loan :
       TRY(query_records<scheduler::Loan>(transaction, "SELECT record FROM loans"))) {
    borrowers.insert(loan.workload);
  }
  for (std::int64_t last = 0;;) {
    const store::Rows rows = TRY(transaction.db.query(
        "SELECT id, record, project FROM workloads WHERE id > $1 ORDER BY id LIMIT 1000", {last}));
    if (rows.empty()) break;
    for (const store::Row& row : rows) {
      const auto workload = TRY(decode_record<scheduler::Workload>(row.text(1)));
      Stretch stretch = stretch_of(site, workload, !borrowers.contains(workload.id));
      stretch.project = row.text(2);
      TRY(meter_attempts(transaction, std::move(stretch), workload));
    }
    last = rows.back().integer(0);
  }
  for (const VolumeRecord& volume : TRY(volumes_where(transaction, "v.id > 0", {}))) {
    TRY(meter_volume(transaction, volume, volume.used));
  }
  return save_document(transaction, began_document, to_json_text(transaction.now));
}

}  // namespace tenure::platform
