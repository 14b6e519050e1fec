#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <cstdint>
#include <optional>

#include "base/time.hpp"

namespace tenure::forecast {

enum class Doubt : std::uint8_t {
  no_end,    // nothing says when what it waits for will end
  too_much,  // so much is ahead of it that there was no time to play it all
};
BOOST_DESCRIBE_ENUM(Doubt, no_end, too_much)

// When a workload will start. Four in five start between `earliest` and `latest`.
struct Start {
  std::optional<Time> earliest;
  std::optional<Time> likely;  // the likeliest single time; most start after it
  std::optional<Time> latest;
  std::optional<Doubt> doubt;  // why any of them is missing
};
BOOST_DESCRIBE_STRUCT(Start, (), (earliest, likely, latest, doubt))

}  // namespace tenure::forecast
