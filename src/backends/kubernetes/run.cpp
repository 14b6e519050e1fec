#include "backends/kubernetes/run.hpp"

#include "backends/kubernetes/device_claims.hpp"
#include "backends/kubernetes/job_objects.hpp"
#include "backends/kubernetes/verdict.hpp"
#include "backends/outcomes.hpp"
#include "backends/variables.hpp"

namespace tenure::backends::kubernetes {
namespace {

using namespace std::chrono_literals;
using enum Hindrance::Outlook;

constexpr Duration grace_after_a_failure{10};
constexpr Duration grace_of_sharers{30};
constexpr Duration time_to_be_seen{30};  // from making an object to hearing of it
constexpr Duration time_to_be_placed{2};
constexpr std::size_t most_replacements = 3;
constexpr Duration least_for_storage = 2min;

Again sooner(Again one, Again other) {
  return one && other ? std::min(one, other) : std::max(one, other);
}

// Gives a pod notice, unless it has one that ends as soon. Kubernetes does not count it against a
// deployment's Job if it is evicted.
Result<> end_pod(const Means& means, const Pod& pod, Time by) {
  const std::optional<Host> host = means.census.host(pod.node);
  const bool is_cut_off = !pod.node.empty() && (!host || host->down);
  const Duration grace = is_cut_off ? 0s : std::max(by - clock_now(), 1s);
  if (pod.is_gone ||
      (!is_cut_off && pod.deleted_by && *pod.deleted_by <= clock_now() + grace + 1s)) {
    return {};
  }
  const Object options{{"gracePeriodSeconds", grace.count()}};
  if (pod.deployed && !pod.deleted_by && !is_cut_off) {
    const Object eviction{{"apiVersion", "policy/v1"},
                          {"kind", "Eviction"},
                          {"metadata", Object{{"name", pod.name}}},
                          {"deleteOptions", options}};
    if (means.client.call("POST", pod.path() + "/eviction", eviction)) return {};
  }
  return means.client.remove(pod.path(), options);
}

// Its Secrets go before its pods do, since only they and its claims would lead another server here.
Result<> tidy(const Means& means, Run& run) {
  const Launch* launch = run.wanted ? run.wanted->launch.get() : nullptr;
  const bool is_deployed = launch != nullptr
                               ? launch->pod || launch->claim
                               : !run.pods.empty() && run.pods.begin()->second.deployed;
  if (!run.notes.is_tidied && !is_deployed && !run.notes.space.empty()) {
    TRY(means.client.remove(kinds::secret.path(run.notes.space, secret_name_of(run.id))));
    if (launch == nullptr || !launch->registry_login.empty()) {
      TRY(means.client.remove(kinds::secret.path(run.notes.space, login_name_of(run.id))));
    }
  }
  run.notes.is_tidied = true;
  for (const auto& [uid, claim] : run.claims) {
    if (claim.is_deleted) continue;
    // A project claim's name passes to its next attempt.
    const Result<> removed = means.client.remove(kinds::device_claim.path(claim.space, claim.name),
                                                 {{"preconditions", Object{{"uid", uid}}}});
    if (!removed && removed.error().fault != Fault::conflict) return removed;
  }
  return {};
}

// A deployment's pod that has run to its end is its Job's record, and so it stays.
bool stays(const Pod& pod) { return pod.is_gone || (pod.deployed && pod.is_over); }

Result<Again> clear_away(const Means& means, Run& run) {
  means.logs.finish(run.id, "");
  TRY(tidy(means, run));
  for (const auto& [rank, pod] : run.pods) {
    if (!stays(pod)) TRY(end_pod(means, pod, {}));
  }
  // Its node may be lost meanwhile, and never say that it has gone.
  return is_forgotten(run) ? Again{} : 5s;
}

// One step of an attempt that is wanted.
class Step {
 public:
  Step(const Means& means, Run& run, const Attempt& attempt)
      : means_(means), run_(run), notes_(run.notes), attempt_(attempt), launch_(*attempt.launch) {}

  Result<Again> take() {
    if (!launch_.refusal.empty() && !attempt_.has_started && run_.pods.empty()) {
      notes_.verdict = without_code(Ending::failed_to_start, launch_.refusal);
      return conclude();
    }
    if (launch_.workers.empty()) return Again{};
    pass_over_replaced();
    follow_logs();
    note_start();
    if (!notes_.verdict)
      settle(holds_claim() ? verdict_on_claim() : verdict_on(attempt_, run_.pods));
    if (!notes_.verdict && !attempt_.kill_at) TRY(bring_up());
    if (!notes_.verdict && !attempt_.kill_at) return again_;
    return wind_down();
  }

 private:
  [[nodiscard]] bool holds_claim() const { return launch_.claim && !launch_.pod; }

  [[nodiscard]] bool is_all_there() const {
    return holds_claim() ? !run_.claims.empty() : run_.pods.size() == launch_.workers.size();
  }

  // In a burst of claims, the scheduler of 1.34 now and then finds no room for one that has room,
  // and does not look again for minutes. It does look at a new pod.
  Result<> replace_unplaced() {
    for (const auto& [rank, pod] : run_.pods) {
      const bool is_stuck = pod.node.empty() && pod.unschedulable.contains("cannot allocate") &&
                            now_ - pod.created >= time_to_be_placed;
      if (!is_stuck || pod.deployed || notes_.replaced.size() >= most_replacements) continue;
      notes_.replaced.insert(pod.uid);
      const Result<> removed = means_.client.remove(
          pod.path(), {{"preconditions", Object{{"resourceVersion", pod.version}}}});
      if (!removed && removed.error().fault == Fault::conflict) notes_.replaced.erase(pod.uid);
      TRY(removed);
      notes_.made.reset();
    }
    return {};
  }

  void pass_over_replaced() {
    std::erase_if(run_.pods, [&](const auto& entry) {
      const Pod& pod = entry.second;
      return notes_.replaced.contains(pod.uid) && pod.node.empty();
    });
  }

  void follow_logs() {
    const bool has_ranks = launch_.workers.size() > 1 && !is_led(launch_);
    for (const auto& [rank, pod] : run_.pods) {
      const auto progress =
          means_.logs.follow(run_.id, pod, has_ranks ? std::optional(rank) : std::nullopt);
      if (progress == Logs::Progress::call_again) again_ = sooner(again_, 1s);
      logs_are_complete_ &= progress == Logs::Progress::complete;
    }
  }

  void note_start() {
    if (notes_.report.started || !is_all_there()) return;
    std::optional<Time> last;
    for (const auto& [rank, pod] : run_.pods) {
      if (!pod.started()) return;
      last = std::max(last, pod.started());
    }
    notes_.report.started = last.value_or(now_);
    const Worker& first = launch_.workers.front();
    const auto devices = devices_of(first, means_.census.host(first.node));
    if (devices) notes_.report.share_limit = share_limit_of(first, *devices);
  }

  std::optional<Outcome> verdict_on_claim() {
    const bool is_there =
        std::ranges::any_of(run_.claims, [](const auto& one) { return !one.second.is_deleted; });
    notes_.has_seen_claim |= !run_.claims.empty();
    if (attempt_.kill_at) {
      Outcome released = exited_with(0);
      released.noticed = true;
      return released;
    }
    if (is_there || (!notes_.has_seen_claim && !attempt_.has_started)) return std::nullopt;
    return without_code(Ending::lost, "Its ResourceClaim was deleted.");
  }

  void settle(std::optional<Outcome> verdict) {
    notes_.verdict = std::move(verdict);
    notes_.stop_by = now_ + (holds_claim() ? grace_of_sharers : grace_after_a_failure);
    // Those who deleted one pod chose its grace.
    for (const auto& [rank, pod] : run_.pods) {
      notes_.stop_by = std::max(notes_.stop_by, pod.deleted_by.value_or(Time{}));
    }
  }

  Result<> bring_up() {
    if (const auto away = means_.client.trouble(); away && !notes_.report.started) {
      notes_.began = notes_.hindered_since = std::nullopt;
      return fail(Fault::unavailable, "{}", *away);
    }
    notes_.began = notes_.began.value_or(now_);
    if (!is_all_there() && (!notes_.made || now_ - *notes_.made >= time_to_be_seen)) {
      if (const Result<> made = launch(means_, run_, attempt_); !made) {
        return heed_refusal(made.error());
      }
      notes_.made = now_;
      notes_.stop_by = now_;
    }
    if (!notes_.report.started) again_ = sooner(again_, 1s);
    if (notes_.report.started && launch_.workers.size() > 1) TRY(introduce_workers());
    TRY(replace_unplaced());
    heed(find_hindrance(), means_.settings.patience.trouble);
    if (!notes_.verdict && !notes_.report.started &&
        now_ - *notes_.began >= means_.settings.patience.start) {
      settle(without_code(Ending::failed_to_start,
                          fmt::format("Its pods did not start within {}.",
                                      tenure::to_text(means_.settings.patience.start))));
    }
    return {};
  }

  Result<> heed_refusal(const Error& error) {
    if (means_.client.trouble()) return std::unexpected(error);
    if (error.fault == Fault::not_found) means_.namespaces.doubt(launch_.project);
    const bool is_final = error.fault == Fault::invalid || error.fault == Fault::refused;
    const bool is_awaited = error.fault == Fault::unavailable;
    const std::string_view end = error.message.ends_with('.') ? "" : ".";
    const Duration patience = means_.settings.patience.trouble;
    heed(Hindrance{fmt::format("It cannot start{}: {}{}", is_awaited ? " yet" : "", error.message,
                               end),
                   is_final ? hopeless : may_pass},
         is_awaited ? std::max(patience, least_for_storage) : patience);
    again_ = sooner(again_, 250ms);
    return {};
  }

  // No pod holds its cards for long while it cannot run.
  void heed(const std::optional<Hindrance>& hindrance, Duration patience) {
    notes_.report.hindrance = hindrance ? hindrance->sentence : "";
    if (!hindrance) return notes_.hindered_since.reset();
    const Time since = notes_.hindered_since.emplace(notes_.hindered_since.value_or(now_));
    again_ = sooner(again_, 1s);
    if (hindrance->outlook != hopeless && now_ - since < patience) return;
    // A deployment would make one pod after another, and hold its claim all the while.
    const bool runs_again = hindrance->outlook == elsewhere && !launch_.pod;
    settle(without_code(runs_again ? Ending::lost : Ending::failed_to_start, hindrance->sentence));
    notes_.stop_by = now_;
  }

  [[nodiscard]] std::optional<Hindrance> find_hindrance() const {
    for (const auto& [rank, pod] : run_.pods) {
      if (auto found = hindrance_of(pod)) return found;
      const auto event = run_.events.find(pod.uid);
      if (!pod.started() && event != run_.events.end() && event->second.warning) {
        return event->second.warning;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Result<> introduce_workers() const {
    std::vector<std::string> addresses;
    for (const auto& [rank, pod] : run_.pods) {
      if (addresses.emplace_back(pod.address).empty()) return {};
    }
    const Object note{{labels::peers, fmt::to_string(fmt::join(addresses, ","))}};
    for (const auto& [rank, pod] : run_.pods) {
      if (pod.knows_peers || pod.has_ended()) continue;
      TRY(means_.client.patch(pod.path(), Object{{"metadata", Object{{"annotations", note}}}}));
    }
    return {};
  }

  Result<Again> wind_down() {
    const Time by = attempt_.kill_at.value_or(notes_.stop_by);
    bool any_runs = false;
    for (const auto& [rank, pod] : run_.pods) {
      if (pod.has_ended()) continue;
      any_runs = true;
      TRY(end_pod(means_, pod, by));
    }
    for (const Pod& pod : run_.sharers) TRY(end_pod(means_, pod, by));
    if (!run_.sharers.empty()) return Again{200ms};
    if (any_runs || !notes_.verdict || !logs_are_complete_) return sooner(again_, 1s);
    return conclude();
  }

  Result<Again> conclude() {
    TRY(tidy(means_, run_));
    const Outcome& outcome = notes_.report.outcome.emplace(notes_.verdict.value_or(Outcome{}));
    notes_.report.hindrance.clear();
    means_.logs.finish(run_.id, outcome.reason);
    return Again{};
  }

  const Means& means_;
  Run& run_;
  Run::Notes& notes_;
  const Attempt& attempt_;
  const Launch& launch_;
  const Time now_ = clock_now();
  Again again_;
  bool logs_are_complete_ = true;
};

}  // namespace

Again step(const Means& means, Run& run) {
  Run::Notes& notes = run.notes;
  for (const auto& [rank, pod] : run.pods) notes.space = pod.space;
  for (const auto& [uid, claim] : run.claims) notes.space = claim.space;
  if (!run.wanted) return clear_away(means, run).value_or(1s);
  if (notes.report.outcome) return {};
  const std::string& project = run.wanted->launch->project;
  if (!project.empty()) notes.space = means.namespaces.name_of(project);
  const Result<Again> again = Step(means, run, *run.wanted).take();
  if (!again) notes.report.hindrance = again.error().message;
  return again.value_or(1s);
}

bool is_forgotten(const Run& run) {
  return !run.wanted && run.notes.is_tidied && run.claims.empty() &&
         std::ranges::all_of(run.pods, [](const auto& entry) { return stays(entry.second); });
}

}  // namespace tenure::backends::kubernetes
