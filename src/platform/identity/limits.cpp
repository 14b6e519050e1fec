#include "platform/identity/limits.hpp"

#include <memory>

#include "platform/identity/secrets.hpp"

namespace tenure::platform {
namespace {

struct Limit {
  std::string key;
  int most;
};

std::vector<Limit> limits_on(const Attempts::Origin& origin) {
  std::vector<Limit> limits{{"@" + origin.address, Attempts::most_for_address}};
  if (origin.name.empty()) return limits;
  const std::string name = digest_of(origin.name);  // of one size, whatever was sent
  limits.push_back({name, Attempts::most_for_name});
  limits.push_back({name + "@" + origin.address, Attempts::most_for_name_at_address});
  return limits;
}

}  // namespace

Result<> Attempts::begin(const Origin& origin, Time now) {
  const std::vector<Limit> limits = limits_on(origin);
  const std::scoped_lock lock(mutex_);
  if (now >= next_sweep_) {
    std::erase_if(tallies_, [&](const auto& entry) { return entry.second.until <= now; });
    next_sweep_ = now + Duration(1);
  }
  for (const auto& [key, most] : limits) {
    const auto tally = tallies_.find(key);
    if (tally == tallies_.end() || tally->second.failures < most) continue;
    return fail(Fault::too_many, "too many sign-ins have failed; try again in {}",
                to_text(tally->second.until - now));
  }
  for (const Limit& limit : limits) {
    ++tallies_.try_emplace(limit.key, Tally{.until = now + period}).first->second.failures;
  }
  return {};
}

void Attempts::forgive(const Origin& origin) {
  const std::vector<Limit> limits = limits_on(origin);
  const std::scoped_lock lock(mutex_);
  for (const Limit& limit : limits) {
    const auto tally = tallies_.find(limit.key);
    if (tally != tallies_.end() && --tally->second.failures == 0) tallies_.erase(tally);
  }
}

Result<> Gate::pass(const std::function<Result<>()>& work) {
  using OnExit = std::unique_ptr<Gate, void (*)(Gate*)>;
  const OnExit leave(this, [](Gate* gate) { --gate->inside_; });
  if (++inside_ > room_) {
    return fail(Fault::unavailable, "many people are signing in just now; try again in a moment");
  }
  turns_.acquire();
  const OnExit hand_on(this, [](Gate* gate) { gate->turns_.release(); });
  return work();
}

}  // namespace tenure::platform
