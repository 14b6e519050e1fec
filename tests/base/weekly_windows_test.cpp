#include "base/weekly_windows.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tenure {
namespace {

// `open` or `closed` at `from`, then the next three changes, in UTC.
std::string changes(const char* zone, const std::vector<std::string>& windows, const char* from) {
  const auto week = WeeklyWindows::parse(zone, windows);
  if (!week) return week.error().message;
  std::optional<Time> time = parse_time(from).value();
  std::string text = week->open_at(*time) ? "open" : "closed";
  for (int i = 0; i < 3 && (time = week->next_change(*time)); ++i) {
    text += " " + to_text(*time).substr(8, 8);
  }
  return text;
}

TEST(WeeklyWindows, FollowTheWallClock) {
  const char* friday = "2027-01-01T00:00:00Z";
  const char* before_spring = "2027-03-27T12:00:00Z";
  const char* before_autumn = "2027-10-30T12:00:00Z";
  const char* berlin = "Europe/Berlin";
  const struct {
    const char* name;
    const char* zone;
    std::vector<std::string> windows;
    const char* from;
    const char* changes;
  } cases[] = {
      {"past midnight", "UTC", {"Mon-Fri 20:00-08:00"}, friday, "open 01T08:00 01T20:00 02T08:00"},
      {"past the week's end",
       "UTC",
       {"Sun 22:00-02:00"},
       friday,
       "closed 03T22:00 04T02:00 10T22:00"},
      {"days that wrap",
       "UTC",
       {"saturday - MON 0:00 - 24:00"},
       friday,
       "closed 02T00:00 05T00:00 09T00:00"},
      {"touching windows are one",
       "UTC",
       {"Fri 20:00-08:00", "Sat, Sun 00:00-24:00"},
       friday,
       "closed 01T20:00 04T00:00 08T20:00"},
      {"always", "UTC", {"Mon-Sun 08:00-08:00"}, friday, "open"},
      {"a short night",
       berlin,
       {"Sat 20:00-08:00"},
       before_spring,
       "closed 27T19:00 28T06:00 03T18:00"},
      {"a long night",
       berlin,
       {"Sat 20:00-08:00"},
       before_autumn,
       "closed 30T18:00 31T07:00 06T19:00"},
      {"opens in the skipped hour",
       berlin,
       {"Sun 02:30-04:00"},
       before_spring,
       "closed 28T01:00 28T02:00 04T00:30"},
      {"lies in the skipped hour",
       berlin,
       {"Sun 02:10-02:50"},
       before_spring,
       "closed 04T00:10 04T00:50 11T00:10"},
      {"closes once in the repeated hour",
       berlin,
       {"Sun 01:00-02:30"},
       before_autumn,
       "closed 30T23:00 31T00:30 07T00:00"},
  };
  for (const auto& each : cases) {
    EXPECT_EQ(changes(each.zone, each.windows, each.from), each.changes) << each.name;
  }
}

TEST(WeeklyWindows, SayWhatCannotBeRead) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"UTC", "Mon", "no range of hours"},
      {"UTC", "20:00-08:00", "names no days"},
      {"UTC", "Mo 20:00-08:00", "'Mo' is not a day"},
      {"UTC", "Mon 24:00-08:00", "'24:00' is not a time from 00:00 to 23:59"},
      {"UTC", "Mon 08:00-09:60", "'09:60' is not a time"},
      {"UTC", "Mon 8-9", "'8' is not a time"},
      {"Europe/Berln", "Mon 08:00-09:00", "not an IANA time zone"},
      {"Europe", "Mon 08:00-09:00", "not an IANA time zone"},
      {"localtime", "Mon 08:00-09:00", "not an IANA time zone"},
      {"/usr/share/zoneinfo/UTC", "Mon 08:00-09:00", "not an IANA time zone"},
      {"Europe/../UTC", "Mon 08:00-09:00", "not an IANA time zone"},
  };
  for (const auto& [zone, window, cause] : cases) {
    EXPECT_THAT(changes(zone, {window}, "2027-01-01T00:00:00Z"), testing::HasSubstr(cause));
  }
}

TEST(WeeklyWindows, NothingChangesBeforeTheNextChange) {
  std::mt19937 random(1);
  for (int i = 0; i < 100; ++i) {
    const auto clock = [&] { return fmt::format("{}:{}0", random() % 5, random() % 6); };
    const std::vector<std::string> windows{"Sat,Sun " + clock() + "-" + clock()};
    const auto week = WeeklyWindows::parse("Europe/Berlin", windows).value();
    Time time = parse_time(i % 2 == 0 ? "2027-03-27T22:00:00Z" : "2027-10-30T22:00:00Z").value();
    for (int step = 0; step < 40; ++step, time += std::chrono::minutes{10}) {
      const Time next = time + std::chrono::minutes{10};
      ASSERT_GE(week.next_change(time), next) << windows[0];
      ASSERT_EQ(week.next_change(time) == next, week.open_at(time) != week.open_at(next))
          << windows[0];
    }
  }
}

}  // namespace
}  // namespace tenure
