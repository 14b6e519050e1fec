#include "base/nearest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace tenure {
namespace {

constexpr std::size_t compared_bytes = 64;
constexpr std::size_t most_listed = 24;

// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t slips(std::string_view typed, std::string_view meant) {
  const std::string a = lower_case(typed.substr(0, compared_bytes));
  const std::string b = lower_case(meant.substr(0, compared_bytes));
  std::array<std::array<std::size_t, compared_bytes + 1>, 3> rows{};
  for (std::size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      const std::size_t substitution = a[i - 1] == b[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + substitution});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

// A word that is cut short or run on counts as two slips, however much is missing.
std::size_t distance(std::string_view typed, std::string_view meant) {
  const bool shares_start = std::min(typed.size(), meant.size()) >= 3 &&
                            (typed.starts_with(meant) || meant.starts_with(typed));
  const std::size_t count = slips(typed, meant);
  return shares_start ? std::min<std::size_t>(count, 2) : count;
}

}  // namespace

std::string_view nearest(std::string_view word, std::span<const std::string_view> known) {
  const auto best = std::ranges::min_element(
      known, {}, [&](std::string_view candidate) { return distance(word, candidate); });
  return best == known.end() ? std::string_view{} : *best;
}

std::string unknown_word(std::string_view kind, std::string_view word,
                         std::span<const std::string_view> known) {
  const std::string unknown = fmt::format("unknown {} {}", kind, in_quotes(word));
  if (known.empty()) return unknown + "; there are none";
  const std::string_view best = nearest(word, known);
  if (distance(word, best) <= 1 + best.size() / 4) {
    return fmt::format("{}; did you mean {}?", unknown, in_quotes(best));
  }
  if (known.size() == 1) return fmt::format("{}; the only one is {}", unknown, in_quotes(best));
  std::string hint = fmt::format("{}; the nearest is {}", unknown, in_quotes(best));
  if (known.size() > most_listed) return hint;
  return fmt::format("{} (choose from {})", hint, printable(listed(known, "and")));
}

}  // namespace tenure
