#pragma once

#include <boost/describe/enum.hpp>
#include <cstdint>

namespace tenure::backends {

// What keeps work within its part of a card. With `advisory`, nothing does.
enum class ShareLimit : std::uint8_t { advisory, mps, mig, driver };
BOOST_DESCRIBE_ENUM(ShareLimit, advisory, mps, mig, driver)

}  // namespace tenure::backends
