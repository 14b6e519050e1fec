#pragma once

#include <mutex>

#include "store/sql.hpp"

namespace tenure::store {

// Connections for reading, shared between threads and opened as they are needed.
class Readers {
 public:
  explicit Readers(Connector connect) : connect_(std::move(connect)) {}

  // Runs `work` in a transaction of its own, so that all it reads is of one moment.
  Result<> read(const std::function<Result<>(Connection&)>& work);

 private:
  Result<std::unique_ptr<Connection>> take();

  Connector connect_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace tenure::store
