#include "base/text.hpp"

#include <gmock/gmock.h>

#include <random>

#include "base/nearest.hpp"
#include "base/quantity.hpp"
#include "base/table.hpp"
#include "base/time.hpp"

namespace tenure {
namespace {

using testing::HasSubstr;

// The value as Tenure writes it, or the error.
template <class T>
std::string shown(const Result<T>& result) {
  return result ? to_text(*result) : result.error().message;
}

using Cases = std::initializer_list<std::pair<const char*, const char*>>;

template <class Parse>
void expect_read(Parse parse, Cases good, Cases bad) {
  for (const auto& [text, value] : good) EXPECT_EQ(shown(parse(text)), value) << text;
  for (const auto& [text, cause] : bad) EXPECT_THAT(shown(parse(text)), HasSubstr(cause)) << text;
}

TEST(Quantity, Gpus) {
  expect_read(parse_gpus,
              {{"8", "8"},
               {"0.25", "0.25"},
               {"250m", "0.25"},
               {".5", "0.5"},
               {"1e2", "100"},
               {" 10.0 ", "10"},
               {"0e9999", "0"},
               {"1.0000000000000000000000", "1"}},
              {{"", "not a number of GPUs"},
               {"0,5", "not a number"},
               {"1.2.3", "not a number"},
               {"-1", "negative"},
               {"0.0005", "smallest step"},
               {"1e9999", "limit of 1000000"},
               {"1.0000000000000000000001", "smallest step"},
               {"999999999999999999999999999999999999999999Ei", "limit"}});
}

TEST(Quantity, Bytes) {
  expect_read(parse_bytes,
              {{"16Gi", "16Gi"},
               {"1.5Gi", "1536Mi"},
               {"16 Gi", "16Gi"},
               {"2T", "2T"},
               {"0", "0"},
               {"1025", "1025"},
               {"0.1Ki", "103"},
               {"64Pi", "64Pi"}},
              {{"16GB", "like 512Mi"}, {"512m", "write Mi or M"}, {"1E", "limit of 64Pi"}});
}

TEST(Time, Durations) {
  expect_read(parse_duration,
              {{"90", "1m30s"},
               {"1h30m", "1h30m"},
               {"1h 30m", "1h30m"},
               {"7d", "7d"},
               {"60.0", "1m"},
               {"0", "0s"}},
              {{"", "not a duration"},
               {"1h30", "not a duration"},
               {"1m1h", "not a duration"},
               {"1s1", "not a duration"},
               {"1.5h", "not a duration"},
               {"-5", "not a duration"},
               {"5ms", "not a duration"},
               {"36526d", "100 years"},
               {"99999999999999999999999", "100 years"}});
}

TEST(Time, Times) {
  expect_read(parse_time,
              {{"2027-03-27T19:00:00+01:00", "2027-03-27T18:00:00Z"},
               {"2027-03-27 18:00:00.9z", "2027-03-27T18:00:00Z"}},
              {{"2027-02-30T00:00:00Z", "RFC 3339"},
               {"2027-03-27T18:00:00", "RFC 3339"},
               {"2027-03-27", "RFC 3339"}});
}

TEST(Quantity, WhatIsWrittenReadsBack) {
  std::mt19937_64 random(1);
  const auto draw = [&](int bits) {
    const auto shift = random() % bits;
    return static_cast<std::int64_t>(random() >> (64 - bits) >> shift << (random() % 2 * shift));
  };
  for (int i = 0; i < 5000; ++i) {
    const MilliCpu cpus{draw(36)};
    const Bytes bytes{draw(56)};
    const Duration duration{draw(31)};
    const Time time{Duration{draw(37)}};
    ASSERT_EQ(parse_cpus(to_text(cpus)).value(), cpus);
    ASSERT_EQ(parse_bytes(to_text(bytes)).value(), bytes);
    ASSERT_EQ(parse_duration(to_text(duration)).value(), duration);
    ASSERT_EQ(parse_time(to_text(time)).value(), time);
  }
}

TEST(Text, TerminalsShowAndDoNotObey) {
  EXPECT_EQ(printable("é\x1b[2J\n\xFF\u009B\u2028"), R"(é\x1b[2J\n\xff\x9b\u2028)");
  EXPECT_EQ(in_quotes(std::string(79, 'a') + "éé"), "'" + std::string(79, 'a') + "é...'");
  EXPECT_FALSE(is_utf8("\xED\xA0\x80"));
  EXPECT_FALSE(is_utf8("\xC3"));
}

TEST(Nearest, PointsToTheLikelyWord) {
  const std::vector<std::string> known{"gpus", "grace", "reserve_after"};
  EXPECT_EQ(unknown_name("key", "GPUS", known), "unknown key 'GPUS'; did you mean 'gpus'?");
  EXPECT_THAT(unknown_name("key", "reserve", known), HasSubstr("did you mean 'reserve_after'?"));
  EXPECT_EQ(unknown_name("key", "place_x", known),
            "unknown key 'place_x'; the nearest is 'grace' (choose from gpus, grace and "
            "reserve_after)");
}

TEST(Table, AlignsByWhatIsSeen) {
  Table table({{"GROUP"}, {"GPUS", Align::right}, {"NOTE"}});
  table.add({"视觉", "8", "a\nb"});
  table.add({"e\u0301", "0.25", ""});
  EXPECT_EQ(table.text(),
            "GROUP  GPUS  NOTE\n"
            "视觉      8  a\\nb\n"
            "e\u0301      0.25\n");
}

}  // namespace
}  // namespace tenure
