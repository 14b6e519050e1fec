#pragma once

#include <map>

#include "base/json.hpp"
#include "forecast/start.hpp"

namespace tenure::api {

struct Forecasts {
  std::map<std::string, forecast::Start> starts;  // by the workload's id
};
BOOST_DESCRIBE_STRUCT(Forecasts, (), (starts))

}  // namespace tenure::api
