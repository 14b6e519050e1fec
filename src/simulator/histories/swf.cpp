// The Standard Workload Format of the Parallel Workloads Archive: 18 numbers a line, with -1 for
// what is not known.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "simulator/histories/past.hpp"

namespace tenure::simulator {
namespace {

enum Field : std::uint8_t {
  id = 0,
  submit = 1,
  wait = 2,
  run = 3,
  given = 4,
  asked = 7,
  status = 10,
  user = 11,
  group = 12
};
constexpr std::size_t fields = 18;
constexpr double largest = 1e10;

// Empty unless the line is numbers alone.
std::vector<std::int64_t> numbers_in(std::string_view line) {
  std::vector<std::int64_t> numbers;
  for (line = trimmed(line); !line.empty();) {
    double number = 0;
    const auto [end, fault] = std::from_chars(line.begin(), line.end(), number);
    if (fault != std::errc() || !(std::abs(number) < largest) ||
        (end != line.end() && std::isblank(*end) == 0))
      return {};
    numbers.push_back(std::llround(number));
    line = trimmed({end, line.end()});
  }
  return numbers;
}

std::optional<std::int64_t> in_header(std::string_view comment, std::string_view key) {
  comment = trimmed(comment.substr(1));
  return comment.starts_with(key) ? whole_number(trimmed(comment.substr(key.size())))
                                  : std::nullopt;
}

Result<> add_job(const std::vector<std::int64_t>& row, int line, Time origin, Past& past) {
  const std::int64_t processors = row[given] > 0 ? row[given] : row[asked];
  // Codes 2 to 4 mark the parts of a job that was checkpointed, which has a line of its own too.
  const char* sort = row[status] >= 2 && row[status] <= 4 ? "part of a checkpointed job"
                     : row[run] < 0 || (row[run] == 0 && row[status] == 5) ? "job that never ran"
                     : processors <= 0 || row[submit] < 0 ? "job of unknown size or time"
                                                          : nullptr;
  if (sort != nullptr) {
    ++past.skipped[sort];
    return {};
  }
  const std::string person = row[user] < 0 ? "" : fmt::format("user{}", row[user]);
  const Time submitted = origin + Duration{row[submit]};
  return past.add({.id = std::to_string(row[id]),
                   .account = row[group] < 0 ? person : fmt::format("group{}", row[group]),
                   .user = person,
                   .submitted = submitted,
                   .started = submitted + Duration{std::max<std::int64_t>(row[wait], 0)},
                   .ran = Duration{row[run]},
                   .processors = processors,
                   .line = line});
}

}  // namespace

Result<std::optional<Past>> read_swf(std::string_view text) {
  constexpr int most_titles = 3;  // such as a prompt above the file
  Past past;
  Time origin{};
  bool is_recognised = false;
  int titles = 0;
  for (int number = 0; const std::string_view whole : lines_of(text)) {
    ++number;
    const std::string_view line = trimmed(whole);
    if (line.starts_with(';')) {
      is_recognised |= trimmed(line.substr(1)).starts_with("Version:");
      if (const auto start = in_header(line, "UnixStartTime:")) origin = Time{Duration{*start}};
      if (const auto count = in_header(line, "MaxProcs:")) past.processors = count;
    } else if (const auto row = numbers_in(line); row.size() == fields) {
      is_recognised = true;
      TRY(add_job(row, number, origin, past));
    } else if (is_recognised && !line.empty()) {
      return fail(Fault::invalid,
                  "line {}: a job in the Standard Workload Format is {} numbers, and this is {}",
                  number, fields, row.empty() ? in_quotes(line) : std::to_string(row.size()));
    } else if (!line.empty() && ++titles > most_titles) {
      break;
    }
  }
  return is_recognised ? std::optional(std::move(past)) : std::nullopt;
}

}  // namespace tenure::simulator
