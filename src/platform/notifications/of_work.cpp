#include "platform/notifications/of_work.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "platform/live.hpp"
#include "platform/notifications/notify.hpp"
#include "platform/workloads/table.hpp"

namespace tenure::platform {
namespace {

using scheduler::Cause;
using Verb = scheduler::Decision::Verb;

constexpr Duration shortest_wait{10};
constexpr std::chrono::minutes warning{15};
constexpr std::size_t most_named = 10;

std::string_view in_words(Cause cause) {
  switch (cause) {
    case Cause::reclaim: return "a group wants its Min back";
    case Cause::recall: return "its lender has recalled the loan";
    case Cause::priority: return "work of a higher priority needs its place";
    case Cause::spot: return "other work needs its place";
    case Cause::window: return "its window has closed";
    case Cause::node_lost: return "its node or its card has failed";
    case Cause::maintenance: return "its node is due for maintenance";
    case Cause::time_limit: return "it has reached its time limit";
    default: return "";  // a person asked for that
  }
}

// An array, or a service that keeps failing, would otherwise fill its user's mailbox.
std::string topic_of(Occasion kind, const Workload& workload, Time now) {
  if (workload.array) return fmt::format("{}/array/{}", to_word(kind), workload.array->id.value);
  if (workload.kind == scheduler::Kind::job || workload.kind == scheduler::Kind::workspace)
    return "";
  return fmt::format("{}/{}/{}/{}", to_word(kind), workload.project, workload.user,
                     now.time_since_epoch() / std::chrono::hours{1});
}

Result<> tell(const Transaction& transaction, News& news, const Workload& workload, Occasion kind,
              std::string_view what) {
  const std::string text =
      fmt::format("Workload {} ({}) {}{}", workload.id.value, printable(workload.name), what,
                  workload.array ? " You are not told this of the rest of its array." : "");
  return notify(transaction, news, {workload.user},
                {.kind = kind,
                 .text = text,
                 .workload = workload.id,
                 .project = workload.project,
                 .group = workload.group},
                topic_of(kind, workload, transaction.now));
}

std::vector<scheduler::WindowView> closing_windows(const scheduler::Scheduler& scheduler,
                                                   Time now) {
  std::vector<scheduler::WindowView> windows = scheduler.windows();
  std::erase_if(windows, [&](const scheduler::WindowView& one) {
    return !one.open || !one.reap || one.running.empty() ||
           one.changes.value_or(Time::max()) > now + warning;
  });
  return windows;
}

}  // namespace

Result<> tell_of_changes(const Transaction& transaction, News& news,
                         const scheduler::Changes& changes) {
  std::set<WorkloadId> started;
  for (const scheduler::Decision& decision : changes.decisions) {
    if (decision.verb == Verb::started) started.insert(decision.workload);
    if (decision.verb != Verb::evicting || !decision.notice ||
        in_words(decision.notice->cause).empty())
      continue;
    const scheduler::Notice& notice = *decision.notice;
    TRY(tell(transaction, news, TRY(find_workload(transaction, decision.workload)),
             Occasion::notice,
             fmt::format("must stop within {}, since {}.", to_text(notice.deadline - notice.given),
                         in_words(notice.cause))));
  }
  for (const scheduler::Workload& record : changes.workloads) {
    const Duration waited = record.progress.started - record.progress.entered;
    const bool has_waited = started.contains(record.id) && waited >= shortest_wait;
    if (!has_waited && (!record.ended() || record.progress.phase == scheduler::Phase::cancelled))
      continue;
    const Workload workload = TRY(find_workload(transaction, record.id));
    if (workload.state == WorkloadState::failed) {
      TRY(tell(transaction, news, workload, Occasion::failed,
               workload.reason ? "has failed. " + printable(*workload.reason)
                               : fmt::format("has failed, with exit code {}.",
                                             workload.exit_code.value_or(0))));
    } else if (has_waited) {
      TRY(tell(transaction, news, workload, Occasion::started,
               fmt::format("has started, after a wait of {}.", to_text(waited))));
    }
  }
  return {};
}

Result<> tell_of_closing_windows(const Write& write) {
  const scheduler::Scheduler& scheduler = write.live.scheduler();
  for (const scheduler::WindowView& window : closing_windows(scheduler, write.now)) {
    const Time closes = window.changes.value_or(write.now);
    std::map<std::string, std::vector<scheduler::Workload>> by_user;
    for (const WorkloadId id : window.running) {
      if (auto workload = scheduler.find(id))
        by_user[workload->request.user].push_back(*std::move(workload));
    }
    for (const auto& [user, work] : by_user) {
      std::vector<std::int64_t> ids;
      for (const scheduler::Workload& one : work | std::views::take(most_named))
        ids.push_back(one.id.value);
      const std::string text = fmt::format(
          "The window of plan {} closes in {} minutes, and then evicts your work ({}{}). To keep "
          "it running, move it to the default queue.",
          window.plan, std::chrono::ceil<std::chrono::minutes>(closes - write.now).count(),
          fmt::join(ids, ", "), work.size() > most_named ? " and more" : "");
      const scheduler::Request& first = work.front().request;
      TRY(notify(write, write.live.news(), {user},
                 {.kind = Occasion::window_closing,
                  .text = text,
                  .workload = work.front().id,
                  .project = first.project,
                  .group = first.group},
                 fmt::format("window/{}/{}/{}", window.plan, user, to_text(closes))));
    }
  }
  return {};
}

}  // namespace tenure::platform
