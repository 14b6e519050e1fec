#include "store/readers.hpp"

namespace tenure::store {

Result<> Readers::read(const std::function<Result<>(Connection&)>& work) {
  std::unique_ptr<Connection> connection = TRY(take());
  Result<> outcome = connection->transaction([&] { return work(*connection); });
  const bool may_be_broken = !outcome && outcome.error().fault == Fault::unavailable;
  if (!may_be_broken) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
  }
  return outcome;
}

Result<std::unique_ptr<Connection>> Readers::take() {
  std::unique_lock lock(mutex_);
  // Without this, each connection from before a restart of the database would fail one request.
  while (!idle_.empty() && !idle_.back()->is_open()) idle_.pop_back();
  if (idle_.empty()) {
    lock.unlock();
    return connect_();
  }
  std::unique_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

}  // namespace tenure::store
