#include "base/time.hpp"

#include <cctz/time_zone.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"

namespace tenure {
namespace {

struct Unit {
  char letter;
  Duration length;
};

constexpr std::array<Unit, 4> units{{{'d', std::chrono::days{1}},
                                     {'h', std::chrono::hours{1}},
                                     {'m', std::chrono::minutes{1}},
                                     {'s', Duration{1}}}};
constexpr Duration longest = std::chrono::days{36'525};

}  // namespace

Result<Duration> parse_duration(std::string_view text) {
  const auto unreadable = [&] {
    return fail(Fault::invalid,
                "{} is not a duration; write whole seconds, or like 90s, 15m, 1h30m or 7d",
                in_quotes(text));
  };
  std::string_view rest = trimmed(text);
  if (rest.ends_with(".0")) rest.remove_suffix(2);  // as data frames write whole numbers
  Duration total{};
  const auto* unit = units.begin();  // each may come once, and the larger first
  do {
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), count);
    if (error == std::errc::invalid_argument) return unreadable();
    rest = trimmed({end, rest.end()});
    // `1h30` could be minutes or seconds, so only a number by itself needs no unit.
    if (rest.empty() && unit != units.begin()) return unreadable();
    unit = std::ranges::find(unit, units.end(), rest.empty() ? 's' : rest.front(), &Unit::letter);
    if (unit == units.end()) return unreadable();
    if (error != std::errc{} || std::cmp_greater(count, (longest - total) / unit->length)) {
      return fail(Fault::invalid, "{} is over the limit of 100 years", in_quotes(text));
    }
    total += static_cast<std::int64_t>(count) * unit->length;
    ++unit;
    if (!rest.empty()) rest = trimmed(rest.substr(1));
  } while (!rest.empty());
  return total;
}

std::string to_text(Duration duration) {
  if (duration == Duration{}) return "0s";
  std::string text = duration < Duration{} ? "-" : "";
  duration = std::chrono::abs(duration);
  for (const Unit& unit : units) {
    if (duration >= unit.length) text += fmt::format("{}{}", duration / unit.length, unit.letter);
    duration %= unit.length;
  }
  return text;
}

Result<Time> parse_time(std::string_view text) {
  std::string spelled(trimmed(text));
  constexpr std::size_t date_length = 10;
  if (spelled.size() > date_length && spelled[4] == '-' &&
      std::string_view("Tt ").contains(spelled[date_length])) {
    spelled[date_length] = 'T';
    if (spelled.back() == 'z') spelled.back() = 'Z';
    Time time;
    if (!spelled.contains('\0') &&
        cctz::parse("%Y-%m-%dT%H:%M:%E*S%Ez", spelled, cctz::utc_time_zone(), &time)) {
      return time;
    }
  }
  return fail(Fault::invalid,
              "{} is not an RFC 3339 time; write it like 2027-03-27T18:00:00Z or "
              "2027-03-27T19:00:00+01:00",
              in_quotes(text));
}

std::string to_text(Time time) {
  const cctz::civil_second at = cctz::civil_second(1970) + time.time_since_epoch().count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", at.year(), at.month(), at.day(),
                     at.hour(), at.minute(), at.second());
}

}  // namespace tenure
