#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"

namespace tenure {

// Times of the week, by the wall clock of one time zone. Windows that touch or overlap are one.
class WeeklyWindows {
 public:
  // `zone` is an IANA name. A window is `Mon-Fri 20:00-08:00` or `Sat,Sun 00:00-24:00`; its days
  // are those on which it opens. Only this reads the zone's file.
  static Result<WeeklyWindows> parse(std::string_view zone, std::span<const std::string> windows);

  // A window includes its opening second, and not its closing one.
  [[nodiscard]] bool open_at(Time time) const;
  // The first time after `time` at which `open_at` differs. Empty when it never does.
  [[nodiscard]] std::optional<Time> next_change(Time time) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace tenure
