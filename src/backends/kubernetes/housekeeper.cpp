#include "backends/kubernetes/housekeeper.hpp"

#include "backends/kubernetes/volcano.hpp"
#include "base/rest.hpp"

namespace tenure::backends::kubernetes {
namespace {

using namespace std::chrono_literals;

constexpr auto between_rounds = 10s;
constexpr auto when_unsettled = 1s;
constexpr auto least_pause = 100ms;

}  // namespace

Housekeeper::Housekeeper(const Means& means, Deployments& deployments, Porters& porters,
                         const Runs& runs, Client::Log log)
    : means_(means),
      deployments_(deployments),
      porters_(porters),
      runs_(runs),
      log_(std::move(log)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Housekeeper::arrange(Arrangement arrangement) {
  std::unique_lock lock(mutex_);
  arrangement_ = std::make_shared<Arrangement>(std::move(arrangement));
  lock.unlock();
  wake();
}

void Housekeeper::wake() {
  const std::scoped_lock lock(mutex_);
  is_woken_ = true;
  changed_.notify_one();
}

void Housekeeper::have_heard_all() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_heard_all_, true)) changed_.notify_one();
}

void Housekeeper::run(const std::stop_token& stop) {
  std::string last_complaint;
  for (Duration pause = between_rounds; rest(stop, least_pause);) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, pause, [&] { return is_woken_ && has_heard_all_; });
    if (!arrangement_ || !has_heard_all_ || stop.stop_requested()) continue;
    is_woken_ = false;
    const std::shared_ptr<const Arrangement> arrangement = arrangement_;
    lock.unlock();

    const bool is_settled = deployments_.keep(arrangement->deployments);
    const Result<> tidied = tidy(*arrangement, stop);
    const bool is_away = means_.client.trouble().has_value();
    pause = is_settled && !is_away ? between_rounds : when_unsettled;
    const std::string complaint = tidied || is_away ? "" : tidied.error().message;
    if (std::exchange(last_complaint, complaint) != complaint && !complaint.empty()) {
      log_("The cluster cannot be kept in step: " + complaint);
    }
  }
}

// One failure holds up none of the rest.
Result<> Housekeeper::tidy(const Arrangement& arrangement, const std::stop_token& stop) {
  Result<> outcome = mirror_queues(means_.client, means_.settings.namespace_, arrangement.queues);
  const auto note = [&](const auto& result) {
    if (outcome && !result) outcome = std::unexpected(result.error());
  };
  for (const Tenant& tenant : arrangement.tenants) {
    if (stop.stop_requested() || means_.client.trouble()) return outcome;
    note(means_.namespaces.ensure(tenant));
  }
  note(means_.namespaces.prune(arrangement.tenants, [&](const std::string& space) {
    return runs_.has_any_in(space) || means_.volumes.has_home_in(space);
  }));
  note(means_.volumes.prune());
  note(porters_.dismiss());
  return outcome;
}

}  // namespace tenure::backends::kubernetes
