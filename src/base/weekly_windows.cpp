#include "base/weekly_windows.hpp"

#include <cctz/time_zone.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <charconv>
#include <vector>

#include "base/text.hpp"

namespace tenure {
namespace {

constexpr int minutes_a_day = 24 * 60;
constexpr int minutes_a_week = 7 * minutes_a_day;
constexpr std::array<std::string_view, 7> day_names{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

using Week = std::bitset<minutes_a_week>;  // from Monday 00:00

Result<int> parse_day(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  const auto* day = std::ranges::find_if(
      day_names, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  if (day != day_names.end()) return static_cast<int>(day - day_names.begin());
  return fail(Fault::invalid, "{} is not a day from Mon to Sun", in_quotes(text));
}

Result<std::bitset<7>> parse_days(std::string_view text) {
  std::bitset<7> days;
  for (const std::string_view range : split(text, ',')) {
    const auto dash = range.find('-');
    int day = TRY(parse_day(range.substr(0, dash)));
    const int last = dash == std::string_view::npos ? day : TRY(parse_day(range.substr(dash + 1)));
    for (days.set(day); day != last; days.set(day)) day = (day + 1) % 7;
  }
  if (days.none()) return fail(Fault::invalid, "it names no days");
  return days;
}

Result<int> parse_minute(std::string_view text, int latest) {
  text = trimmed(text);
  std::uint8_t hour = 0;
  std::uint8_t minute = 0;
  const auto [colon, error] = std::from_chars(text.begin(), text.end(), hour);
  if (error == std::errc{} && text.end() - colon == 3 && *colon == ':' &&
      std::from_chars(colon + 1, text.end(), minute).ptr == text.end() && minute < 60 &&
      hour * 60 + minute <= latest) {
    return hour * 60 + minute;
  }
  return fail(Fault::invalid, "{} is not a time from 00:00 to {:02}:{:02}", in_quotes(text),
              latest / 60, latest % 60);
}

Result<> add_window(std::string_view text, Week& week) {
  const auto hours = std::min(text.find_first_of("0123456789"), text.size());
  const auto dash = text.find('-', hours);
  if (dash == std::string_view::npos) return fail(Fault::invalid, "it has no range of hours");
  const auto days = TRY(parse_days(text.substr(0, hours)));
  const int opens = TRY(parse_minute(text.substr(hours, dash - hours), minutes_a_day - 1));
  int closes = TRY(parse_minute(text.substr(dash + 1), minutes_a_day));
  if (closes <= opens) closes += minutes_a_day;
  for (int day = 0; day < 7; ++day) {
    for (int minute = opens; days[day] && minute < closes; ++minute) {
      week.set((day * minutes_a_day + minute) % minutes_a_week);
    }
  }
  return {};
}

Result<cctz::time_zone> load_zone(std::string_view name) {
  // cctz would also take a file's path, or this machine's own zone.
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/_+-").contains(letter);
  };
  cctz::time_zone zone;
  if (!name.empty() && name.size() < 64 && std::isupper(static_cast<unsigned char>(name[0])) != 0 &&
      std::ranges::all_of(name, allowed) && cctz::load_time_zone(std::string(name), &zone)) {
    return zone;
  }
  return fail(Fault::invalid, "{} is not an IANA time zone, such as Europe/Berlin or UTC",
              in_quotes(name));
}

int minute_of_week(cctz::civil_minute wall) {
  const auto day = static_cast<int>(cctz::get_weekday(cctz::civil_day(wall)));
  return day * minutes_a_day + wall.hour() * 60 + wall.minute();
}

}  // namespace

struct WeeklyWindows::Rules {
  cctz::time_zone zone;
  Week open;
  std::vector<int> edges;  // the minutes that differ from the one before, in order

  // The latest that the clock has shown. It stands still through the second run of a repeated
  // hour, so that no window opens or closes twice.
  [[nodiscard]] cctz::civil_minute wall_clock(Time time) const {
    const cctz::civil_second shown = cctz::convert(time, zone);
    const auto when = zone.lookup(shown);
    const bool again = when.kind == cctz::time_zone::civil_lookup::REPEATED && time >= when.trans;
    return cctz::civil_minute(again ? cctz::convert(when.trans - Duration{1}, zone) : shown);
  }

  [[nodiscard]] cctz::civil_minute next_edge(cctz::civil_minute wall) const {
    const int minute = minute_of_week(wall);
    const auto next = std::ranges::upper_bound(edges, minute);
    return wall + ((next == edges.end() ? edges.front() + minutes_a_week : *next) - minute);
  }
};

Result<WeeklyWindows> WeeklyWindows::parse(std::string_view zone,
                                           std::span<const std::string> windows) {
  Rules rules{.zone = TRY(load_zone(zone))};
  for (const std::string& window : windows) {
    if (const auto added = add_window(window, rules.open); !added) {
      return fail(Fault::invalid,
                  "cannot read the window {}: {}; write it like 'Mon-Fri 20:00-08:00'",
                  in_quotes(window), added.error().message);
    }
  }
  for (int minute = 0; minute < minutes_a_week; ++minute) {
    const int before = (minute + minutes_a_week - 1) % minutes_a_week;
    if (rules.open[minute] != rules.open[before]) rules.edges.push_back(minute);
  }
  WeeklyWindows parsed;
  parsed.rules_ = std::make_shared<const Rules>(std::move(rules));
  return parsed;
}

bool WeeklyWindows::open_at(Time time) const {
  return rules_->open[minute_of_week(rules_->wall_clock(time))];
}

std::optional<Time> WeeklyWindows::next_change(Time time) const {
  if (rules_->edges.empty()) return {};
  const bool open = open_at(time);
  // An edge in a skipped hour falls at the jump, where the next may cancel it.
  for (cctz::civil_minute wall = rules_->wall_clock(time);;) {
    wall = rules_->next_edge(wall);
    const Time edge = cctz::convert(cctz::civil_second(wall), rules_->zone);
    if (open_at(edge) != open) return edge;
  }
}

}  // namespace tenure
