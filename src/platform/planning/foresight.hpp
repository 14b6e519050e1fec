#pragma once

#include "forecast/start.hpp"
#include "scheduler/views.hpp"

namespace tenure::platform {

struct Foresight : scheduler::Explanation {
  std::optional<forecast::Start> start;  // while it waits in a lane

  [[nodiscard]] bool is_in_line() const {
    return outlook == scheduler::Outlook::waits || outlook == scheduler::Outlook::claims;
  }
};
BOOST_DESCRIBE_STRUCT(Foresight, (scheduler::Explanation), (start))

}  // namespace tenure::platform
