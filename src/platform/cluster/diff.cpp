#include "platform/cluster/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace tenure::platform {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t context = 3;

struct Edit {
  char mark = ' ';
  std::string_view line;
  // How many lines of each text come before it.
  std::size_t before = 0;
  std::size_t after = 0;
};

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

// By their longest common subsequence. The last edit is only the end of both.
std::vector<Edit> edits_between(const Lines& before, const Lines& after) {
  std::vector common(before.size() + 1, std::vector<std::uint16_t>(after.size() + 1));
  for (std::size_t i = before.size(); i-- > 0;) {
    for (std::size_t j = after.size(); j-- > 0;) {
      common[i][j] = before[i] == after[j] ? common[i + 1][j + 1] + 1
                                           : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<Edit> edits;
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < before.size() || j < after.size()) {
    const bool has_both = i < before.size() && j < after.size();
    if (has_both && before[i] == after[j]) {
      edits.push_back({' ', before[i], i++, j++});
    } else if (has_both ? common[i + 1][j] >= common[i][j + 1] : i < before.size()) {
      edits.push_back({'-', before[i], i++, j});
    } else {
      edits.push_back({'+', after[j], i, j++});
    }
  }
  edits.push_back({' ', "", i, j});
  return edits;
}

std::string range(std::size_t from, std::size_t to) {
  return fmt::format("{},{}", from == to ? from : from + 1, to - from);
}

}  // namespace

std::string diff_of(std::string_view before, std::string_view after) {
  const std::vector<Edit> edits = edits_between(lines_of(before), lines_of(after));
  const std::size_t count = edits.size() - 1;
  std::string text;
  for (std::size_t next = 0; next < count; ++next) {
    if (edits[next].mark == ' ') continue;
    const std::size_t first = next - std::min(next, context);
    std::size_t last_change = next;
    for (; next < count && next - last_change <= 2 * context + 1; ++next) {
      if (edits[next].mark != ' ') last_change = next;
    }
    const std::size_t end = std::min(last_change + context + 1, count);
    text += fmt::format("@@ -{} +{} @@\n", range(edits[first].before, edits[end].before),
                        range(edits[first].after, edits[end].after));
    for (std::size_t i = first; i < end; ++i)
      text += fmt::format("{}{}\n", edits[i].mark, edits[i].line);
    next = end - 1;
  }
  return text;
}

}  // namespace tenure::platform
