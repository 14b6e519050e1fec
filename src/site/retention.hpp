#pragma once

#include "base/json.hpp"

namespace tenure::site {

// The site file's `retention`: how long each is kept. What is left out is kept for ever.
struct Retention {
  std::optional<Duration> logs;
  std::optional<Duration> ended_work;
  std::optional<Duration> audit_log;
};
BOOST_DESCRIBE_STRUCT(Retention, (), (logs, ended_work, audit_log))

}  // namespace tenure::site
