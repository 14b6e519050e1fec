#include "simulator/histories/past.hpp"

#include "base/json.hpp"

namespace tenure::simulator {

Result<> Past::add(PastJob job) {
  if (jobs.size() == most_jobs)
    return fail(Fault::too_large, "jobs pass the limit of {}", most_jobs);
  jobs.push_back(std::move(job));
  return {};
}

std::vector<std::string_view> lines_of(std::string_view text) {
  const char end = text.contains('\n') ? '\n' : '\r';
  std::vector<std::string_view> lines;
  for (const auto piece : std::views::split(text, end)) {
    std::string_view& line = lines.emplace_back(piece.begin(), piece.end());
    while (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  constexpr std::size_t most_digits = 11;
  if (text.empty() || text.size() > most_digits ||
      text.find_first_not_of("0123456789") != std::string_view::npos) {
    return std::nullopt;
  }
  std::int64_t number = 0;
  for (const char digit : text) number = 10 * number + (digit - '0');
  return number;
}

}  // namespace tenure::simulator
