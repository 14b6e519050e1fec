#pragma once

#include <map>

#include "platform/writer.hpp"

namespace tenure::platform {

// Bounds each user's live workloads, since all of them are in memory. Counting is slow, so it
// counts only when those that it has let in might have reached the limit.
class Headcount {
 public:
  static constexpr std::int64_t most = 200'000;

  // Call it before one more of the user's workloads becomes live.
  Result<> let_in(const Transaction& transaction, const std::string& user);

 private:
  struct Count {
    std::int64_t at_most = most;
    std::optional<Time> taken_at;
  };
  std::map<std::string, Count> counts_;
};

}  // namespace tenure::platform
