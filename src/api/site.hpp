#pragma once

#include "platform/audit/entries.hpp"
#include "platform/site/applied.hpp"

namespace tenure::api {

struct SiteChanges : platform::Applied {
  std::vector<platform::Change> changes;
};
BOOST_DESCRIBE_STRUCT(SiteChanges, (platform::Applied), (changes))

}  // namespace tenure::api
