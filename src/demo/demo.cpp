#include "demo/demo.hpp"

#include <unistd.h>

#include <condition_variable>

#include "demo/crowd.hpp"
#include "demo/machines.hpp"
#include "platform/clock.hpp"
#include "platform/identity/steps.hpp"

namespace tenure::demo {
namespace {

using namespace std::chrono_literals;

constexpr Duration past = 24h;
constexpr Tempo past_tempo{.cycle = 12h, .longest_job = 4h};
constexpr Tempo present_tempo{.cycle = 10min, .longest_job = 3min};
constexpr int seconds_between_acts = 4;

// Lets the machines report, and waits until the scheduler has decided on that.
Result<> settle(platform::Platform& platform, Machines& machines) {
  machines.advance();
  TRY(platform::write_step<bool>({platform},
                                 [](const platform::Write& /*nothing*/) { return true; }));
  return {};
}

// Steps and jobs shorten as the present nears, so that the past runs into it without a jolt.
Result<> play_past(platform::Platform& platform, Machines& machines, Crowd& crowd) {
  bool renegotiated = false;
  for (Duration left = past; left > 0s; left -= std::clamp<Duration>(left / 4, 20s, 20min)) {
    platform::set_clock_back(left);
    TRY(settle(platform, machines));
    if (left < past / 2 && !std::exchange(renegotiated, true)) TRY(crowd.renegotiate());
    const Duration longest = std::min(past_tempo.longest_job, left + present_tempo.longest_job);
    crowd.act({left > present_tempo.cycle ? past_tempo.cycle : present_tempo.cycle, longest});
    TRY(settle(platform, machines));
    // Those who got notice leave, and those for whom they did start.
    platform::set_clock_back(std::max(left - 8s, 0s));
    TRY(settle(platform, machines));
    machines.advance();
  }
  platform::set_clock_back(0s);
  return {};
}

void play_present(const std::stop_token& stop, Machines& machines, Crowd& crowd) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  for (int second = 0; !stop.stop_requested(); second = (second + 1) % seconds_between_acts) {
    machines.advance();
    if (second == 0) crowd.act(present_tempo);
    stopped.wait_for(lock, stop, 1s, [] { return false; });
  }
}

}  // namespace

Demo::~Demo() {
  std::error_code ignored;
  if (folder_.hold) std::filesystem::remove_all(folder_.known_as, ignored);
}

Result<backends::LocalHost> Demo::start_host() {
  std::error_code ignored;
  std::string path = std::filesystem::temp_directory_path(ignored) / "tenure-demo-XXXXXX";
  if (::mkdtemp(path.data()) == nullptr) {
    return fail(Fault::unavailable, "cannot make the demo's folder {}: {}", path,
                std::generic_category().message(errno));
  }
  backends::LocalOptions options{.data = path};
  --options.first_uid;  // which can open no real site's data folder
  folder_ = TRY(backends::hold_data_folder(options));
  TRY(place_programs(programs()));
  if (size_.waiting == 0) platform::set_clock_back(past);
  auto machines = std::make_unique<Machines>(size_.nodes);
  machines_ = machines.get();
  return backends::LocalHost{.backend = std::move(machines),
                             .data = folder_.data,
                             .known_as = folder_.known_as,
                             .try_to_lock = [] { return true; }};
}

Result<std::jthread> Demo::populate(platform::Platform& platform) {
  Crowd crowd(platform);
  TRY(crowd.set_up(gpus_in(*machines_->inventory())));
  if (size_.waiting == 0) TRY(play_past(platform, *machines_, crowd));
  TRY(crowd.settle_in());
  if (size_.waiting > 0) TRY(crowd.flood(size_.waiting));
  TRY(settle(platform, *machines_));
  return std::jthread(
      [machines = machines_, crowd = std::move(crowd)](const std::stop_token& stop) mutable {
        play_present(stop, *machines, crowd);
      });
}

}  // namespace tenure::demo
