#include "cli/output.hpp"

#include <fmt/chrono.h>

#include <array>
#include <cmath>

#include "base/json_value.hpp"
#include "base/text.hpp"

namespace tenure::cli {

Result<> print_json(std::string_view text) {
  fmt::print("{}\n", trimmed(write_json(TRY(parse_json(text)), Layout::indented)));
  return {};
}

std::string simulated_note(bool simulated) { return simulated ? "(simulated GPUs)\n" : ""; }

std::string local_time(std::optional<Time> time) {
  if (!time) return "-";
  return fmt::format("{:%F %T}", fmt::localtime(time->time_since_epoch().count()));
}

std::string rounded(Bytes bytes) {
  constexpr std::array units{"", "Ki", "Mi", "Gi", "Ti", "Pi"};
  auto size = static_cast<double>(bytes.value);
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit) size /= 1024;
  return fmt::format("{:g}{}", std::round(size * 10) / 10, units.at(unit));
}

std::string line(std::string_view text) { return printable(text) + "\n"; }

}  // namespace tenure::cli
