#include "platform/planning/forecaster.hpp"

#include "forecast/forecast.hpp"
#include "platform/records.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_turn = 250ms;
constexpr int kept_for_times_its_cost = 20;
constexpr std::int64_t most_read = 5000;
constexpr WorkloadId all_waiting{0};
constexpr WorkloadId unused{INT32_MAX * std::int64_t{1024}};

std::optional<forecast::Start> only(const Starts& starts) {
  return starts.empty() ? std::nullopt : std::optional(starts.begin()->second);
}

}  // namespace

Result<std::optional<forecast::Start>> Forecaster::of_waiting(const View& view, WorkloadId id) {
  return only(TRY(starts(view, view.scheduler, {id}, id)));
}

Result<std::optional<forecast::Start>> Forecaster::of_request(const View& view,
                                                              const scheduler::Request& request) {
  scheduler::Scheduler copy = view.scheduler;
  if (!copy.submit(unused, request)) return std::nullopt;
  return only(TRY(starts(view, copy, {unused}, std::nullopt)));
}

Result<Starts> Forecaster::of_all_waiting(const View& view) {
  std::vector<WorkloadId> ids;
  for (const scheduler::Workload& workload : view.scheduler.workloads()) {
    if (workload.progress.phase <= scheduler::Phase::claiming) ids.push_back(workload.id);
  }
  return ids.empty() ? Starts{} : starts(view, view.scheduler, ids, all_waiting);
}

Result<std::map<WorkloadId, Time>> Forecaster::likely_ends(const View& view) {
  const std::unique_lock lock(mutex_, longest_turn);
  if (!lock) return std::map<WorkloadId, Time>{};
  TRY(catch_up(view));
  return forecast::likely_ends(view.scheduler, experience_);
}

Result<Starts> Forecaster::starts(const View& view, const scheduler::Scheduler& scheduler,
                                  const std::vector<WorkloadId>& ids,
                                  std::optional<WorkloadId> subject) {
  const std::unique_lock lock(mutex_, longest_turn);
  if (!lock) return Starts{};
  const Clock::time_point began = Clock::now();
  std::erase_if(kept_, [&](const auto& entry) { return entry.second.until <= began; });
  if (subject && kept_.contains(*subject)) return kept_[*subject].starts;
  TRY(catch_up(view));
  Starts made = forecast::starts_of(scheduler, experience_, ids,
                                    [&] { return Clock::now() > began + forecast::usual_time; });
  const Clock::duration cost = Clock::now() - began;
  if (subject && cost > forecast::usual_time / 10)
    kept_[*subject] = {made, began + kept_for_times_its_cost * cost};
  return made;
}

Result<> Forecaster::catch_up(const Transaction& transaction) {
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT r.id, r.seconds, w.record FROM runs r JOIN workloads w ON w.id = r.workload_id "
           "WHERE r.id > $1 AND r.id > (SELECT max(id) FROM runs) - $2 ORDER BY r.id",
           {last_run_, most_read}))) {
    const auto workload = TRY(decode_record<scheduler::Workload>(row.text(2)));
    experience_.add_run(workload.request, workload.progress.submitted, Duration{row.integer(1)});
    last_run_ = row.integer(0);
  }
  for (auto& workload :
       TRY(query_records<scheduler::Workload>(transaction,
                                              "SELECT record FROM workloads WHERE id > $1 AND id > "
                                              "(SELECT max(id) FROM workloads) - $2 ORDER BY id",
                                              {last_arrival_, most_read}))) {
    // One that was rerun has a later time than those after it, and did not come then.
    const bool is_in_order = experience_.arrivals().empty() ||
                             experience_.arrivals().back().at <= workload.progress.submitted;
    if (is_in_order && workload.progress.attempt <= workload.progress.evictions + 1) {
      experience_.add_arrival({workload.progress.submitted, std::move(workload.request)});
    }
    last_arrival_ = workload.id.value;
  }
  return {};
}

}  // namespace tenure::platform
