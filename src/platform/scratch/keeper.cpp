#include "platform/scratch/keeper.hpp"

#include <filesystem>

#include "base/rest.hpp"
#include "platform/news.hpp"
#include "platform/scratch/reservation.hpp"
#include "platform/scratch/steering.hpp"
#include "platform/scratch/step.hpp"
#include "platform/scratch/stock.hpp"
#include "platform/storage/doors.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;
using Records = std::vector<ScratchRecord>;

// A job's own folder goes at a reboot, with the mount on it.
Result<> mount_again(const Write& write) {
  for (ScratchRecord& record : TRY(built_scratch(write))) {
    std::error_code ignored;
    if (!record.workload || record.life.phase != scratch::Phase::mounted ||
        std::filesystem::exists(scratch::client_folder(record.job_folder()), ignored)) {
      continue;
    }
    record.life.phase = scratch::Phase::mounting;
    TRY(change_scratch(write, record));
  }
  return {};
}

Result<> reserve(const Write& write) {
  for (ScratchRecord& record : TRY(reservations_due(write))) TRY(change_scratch(write, record));
  return {};
}

class Keeper {
 public:
  explicit Keeper(Platform& platform) : platform_(platform) {}

  void run(const std::stop_token& stop) {
    std::optional<std::int64_t> seen;
    while (rest(stop, 20ms)) {
      const std::int64_t edition = platform_.news().edition();
      const bool any_ended =
          std::erase_if(steps_, [](auto& one) { return one.second.is_over.load(); });
      if (seen == edition && !any_ended) continue;
      // A round fails when the store does, which the writer reports.
      seen = round() ? std::optional(edition) : std::nullopt;
      if (!seen) rest(stop, 1s);
    }
  }

 private:
  struct Running {
    scratch::Phase phase{};
    std::atomic<bool> is_over = false;
    std::jthread thread;  // last, so that it stops first
  };

  Result<> round() {
    if (!TRY(read_as<Records>(platform_, as_server, reservations_due)).empty()) {
      TRY(write_as(platform_, as_server, reserve));
    }
    std::map<std::int64_t, scratch::Phase> due;
    for (const ScratchRecord& record : TRY(read_as<Records>(platform_, as_server, built_scratch))) {
      if (record.life.has_step()) due[record.id] = record.life.phase;
    }
    // A step that is no longer wanted is cut short.
    std::erase_if(steps_, [&](const auto& one) {
      return !due.contains(one.first) || due[one.first] != one.second.phase;
    });
    for (const auto& [id, phase] : due) {
      const auto [place, is_new] = steps_.try_emplace(id);
      if (!is_new) continue;
      Running& running = place->second;
      running.phase = phase;
      running.thread = std::jthread([this, id, &running](const std::stop_token& stop) {
        if (!take_step(platform_, id, running.phase, stop)) rest(stop, 1s);
        running.is_over = true;
      });
    }
    return {};
  }

  Platform& platform_;
  std::map<std::int64_t, Running> steps_;
};

}  // namespace

Result<std::jthread> keep_scratch(Platform& platform) {
  const bool is_enabled = platform.workshop() != nullptr;
  TRY(write_as(platform, as_server, [&](const Write& write) -> Result<> {
    TRY(amend_survey(write, [&](Survey& survey) { survey.enabled = is_enabled; }));
    return mount_again(write);
  }));
  if (!is_enabled) return std::jthread();
  return std::jthread([&platform](const std::stop_token& stop) { Keeper(platform).run(stop); });
}

}  // namespace tenure::platform
