#pragma once

#include "scheduler/views.hpp"

namespace tenure::api {

struct WorkloadPath {
  WorkloadId id;
};
BOOST_DESCRIBE_STRUCT(WorkloadPath, (), (id))

struct UrgencyChange {
  scheduler::Urgency urgency = scheduler::Urgency::normal;
};
BOOST_DESCRIBE_STRUCT(UrgencyChange, (), (urgency))

struct Why : scheduler::Explanation {
  bool simulated = false;
};
BOOST_DESCRIBE_STRUCT(Why, (scheduler::Explanation), (simulated))

}  // namespace tenure::api
