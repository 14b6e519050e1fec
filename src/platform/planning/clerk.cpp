#include "platform/planning/clerk.hpp"

#include "base/rest.hpp"
#include "platform/live.hpp"
#include "platform/notifications/inbox.hpp"
#include "platform/notifications/of_work.hpp"
#include "platform/planning/review.hpp"
#include "platform/retention.hpp"
#include "platform/storage/doors.hpp"
#include "platform/usage/allowances.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;

// On a large site a chore takes longer, and is then done less often.
constexpr int rest_for_each_second_of_work = 50;

Result<> count_allowances(Platform& platform) {
  std::vector<ProjectAllowance> allowances;
  const bool has_changed =
      TRY(read_as<bool>(platform, as_server, [&](const Read& read) -> Result<bool> {
        allowances = TRY(all_allowances(read));
        return is_news(read, allowances);
      }));
  if (!has_changed) return {};
  return write_as(platform, as_server,
                  [&](const Write& write) { return heed_allowances(write, allowances); });
}

// It asks the writer's own scheduler, since a copy would cost more than the question.
Result<> watch_windows(Platform& platform) {
  return write_as(platform, as_server, tell_of_closing_windows);
}

Result<> tidy(Platform& platform) {
  return write_as(platform, as_server, forget_old_notifications);
}

}  // namespace

Clerk::Clerk(Platform& platform) {
  threads_.emplace_back([&platform](const std::stop_token& stop) {
    while (rest(stop, 5s)) std::ignore = forget_the_old(platform, stop);
  });
  using Chore = std::pair<Result<> (*)(Platform&), std::chrono::milliseconds>;
  for (const auto& [chore, every] :
       {Chore{count_allowances, 1s}, {watch_windows, 10s}, {review_if_due, 60s}, {tidy, 6h}}) {
    threads_.emplace_back([&platform, chore, every](const std::stop_token& stop) {
      for (;;) {
        const auto began = std::chrono::steady_clock::now();
        std::ignore = chore(platform);  // it fails when the store does, which the writer reports
        const auto took =
            std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - began);
        const auto earned =
            std::min<std::chrono::milliseconds>(rest_for_each_second_of_work * took, 60s);
        if (!rest(stop, std::max(every, earned))) return;
      }
    });
  }
}

}  // namespace tenure::platform
