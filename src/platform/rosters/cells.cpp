#include "platform/rosters/cells.hpp"

#include <algorithm>
#include <array>

#include "base/json.hpp"
#include "base/text.hpp"

namespace tenure::platform {

std::string on_one_line(std::string_view text) {
  constexpr auto blanks = std::to_array<std::string_view>({" ", "\t", "\r", "\n", "\u00a0"});
  std::string line;
  while (!text.empty()) {
    const auto* blank =
        std::ranges::find_if(blanks, [&](auto one) { return text.starts_with(one); });
    const bool is_blank = blank != blanks.end();
    if (!is_blank || !line.ends_with(' ')) line += is_blank ? ' ' : text.front();
    text.remove_prefix(is_blank ? blank->size() : 1);
  }
  return std::string(trimmed(line));
}

std::string year_first(const std::string& day) {
  constexpr std::int64_t months = 12;
  const std::size_t mark = day.find_first_of("/.-");
  if (mark == std::string::npos) return day;
  const std::vector<std::string_view> parts = split(day, day[mark]);
  if (parts.size() != 3) return day;
  std::array<std::int64_t, 3> numbers{};
  std::ranges::transform(parts, numbers.begin(),
                         [](auto part) { return parse_integer(part).value_or(0); });
  if (std::ranges::min(numbers) <= 0) return day;

  const auto [first, second, third] = numbers;
  const auto iso = [](auto... fields) { return fmt::format("{}-{:02}-{:02}", fields...); };
  if (parts[0].size() == 4) return iso(first, second, third);
  if (parts[2].size() != 4) return day;
  // Where dots are used, the day comes first.
  if (day[mark] == '.' || first > months || first == second) return iso(third, second, first);
  return second > months ? iso(third, first, second) : day;
}

}  // namespace tenure::platform
