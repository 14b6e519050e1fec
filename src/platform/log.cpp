#include "platform/log.hpp"

#include <cstdio>

#include "platform/clock.hpp"

namespace tenure::platform {

void log(std::string_view line) {
  // Not fmt::print, which throws when the disk is full: just when there is most to say.
  std::fputs(fmt::format("{} {}\n", to_text(wall_clock()), line).c_str(), stderr);
}

}  // namespace tenure::platform
