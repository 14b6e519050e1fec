#include <gmock/gmock.h>

#include <random>

#include "base/json_value.hpp"

namespace tenure {
namespace {

enum class Colour : std::uint8_t { red, default_ };
BOOST_DESCRIBE_ENUM(Colour, red, default_)

struct Named {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Named, (), (name))

struct Sample : Named {
  bool protected_ = true;
  std::optional<MilliGpu> gpus;
  std::optional<Resources> most;
  std::optional<Colour> colour;
  std::optional<std::uint8_t> small;
  std::optional<double> weight;
  std::optional<WorkloadId> id;
  std::optional<Duration> grace;
  std::optional<Time> at;
  std::map<std::string, Bytes> sizes;
  std::vector<Sample> parts;
  json::value extra;
};
BOOST_DESCRIBE_STRUCT(Sample, (Named),
                      (protected_, gpus, most, colour, small, weight, id, grace, at, sizes, parts,
                       extra))

std::string again(std::string_view text, const Reading& reading = {}) {
  const auto sample = from_json_text<Sample>(text, reading);
  return sample ? to_json_text(*sample) : sample.error().message;
}

TEST(Json, WritesWhatItReadsInPlainNumbers) {
  EXPECT_EQ(again(R"({"name": "a\n", "protected": false, "gpus": "250m", "colour": "default",
      "weight": 1e2, "id": 7, "grace": "1m", "at": "2027-01-01T01:00:00+01:00", "small": null,
      "sizes": {"x": "1Ki"}, "extra": [0.3, 1e-7]})"),
            R"({"name":"a\n","protected":false,"gpus":0.25,"colour":"default","weight":100,"id":7,)"
            R"("grace":60,"at":"2027-01-01T00:00:00Z","sizes":{"x":1024},"parts":[],)"
            R"("extra":[0.3,0.0000001]})");
}

TEST(Json, ATreeAndTextAgreeInBothLayouts) {
  const auto sample =
      from_json_text<Sample>(
          R"({"parts": [{"name": "\"", "extra": {"a": [[], {}]}}], "sizes": {"": 1}})", as_stored)
          .value();
  for (const Layout layout : {Layout::compact, Layout::indented}) {
    EXPECT_EQ(write_json(to_json(sample), layout), to_json_text(sample, layout));
  }
  EXPECT_EQ(to_json_text(sample.parts[0].extra, Layout::indented),
            "{\n  \"a\": [\n    [],\n    {}\n  ]\n}");
}

TEST(Json, SaysWhatIsWrongAndWhere) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"nmae": "a"})", "unknown key 'nmae'; did you mean 'name'?"},
      {R"({"name": "a"})", "the key 'protected' is missing"},
      {R"({"name": 5})", "name: expected text, but found 5"},
      {R"({"protected": "true"})", "protected: expected true or false, but found 'true'"},
      {R"({"parts": [{"small": 256}]})", "parts[0].small: 256 is over the limit of 255"},
      {R"({"small": -1})", "small: -1 is under the least, 0"},
      {R"({"small": 1.5})", "small: '1.5' is not a whole number"},
      {R"({"gpus": -1})", "gpus: '-1' is negative; the least is 0"},
      {R"({"colour": "rde"})", "colour: unknown value 'rde'; did you mean 'red'?"},
      {R"({"sizes": {"x": null}})", "sizes.x: expected a size, but found no value"},
      {"[]", "expected keys with values, such as {name: ...}, but found a list"},
      {"{\n,}", "line 2: not valid JSON: syntax error"},
  };
  for (const auto& [text, message] : cases) EXPECT_EQ(again(text), message);
}

TEST(Json, StoredRecordsOutliveChangesOfFields) {
  EXPECT_EQ(
      again(R"({"dropped": 1, "grace": -5, "most": {"gpus": null, "cpus": -0.5}})", as_stored),
      R"({"name":"","protected":true,"most":{"gpus":null,"cpus":-0.5,"memory":0},)"
      R"("grace":-5,"sizes":{},"parts":[]})");
}

TEST(Json, EveryAmountSurvivesText) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 5000; ++i) {
    const auto draw = [&](int bits) {
      return static_cast<std::int64_t>(random() >> (64 - bits + random() % bits));
    };
    const Resources amounts{{draw(29)}, {draw(36)}, {draw(56)}};
    const std::string text = to_json_text(amounts);
    ASSERT_EQ(from_json_text<Resources>(text).value(), amounts) << text;
  }
}

TEST(Json, ListsOfBooleans) {
  EXPECT_EQ(to_json_text(from_json_text<std::vector<bool>>("[true, false]").value()),
            "[true,false]");
  EXPECT_EQ(from_json_text<std::vector<bool>>("[true, 1]").error().message,
            "[1]: expected true or false, but found 1");
}

TEST(Json, WritesOnlyUtf8) { EXPECT_EQ(to_json_text(std::string("a\xFF")), "\"a\uFFFD\""); }

TEST(Json, Indents) {
  EXPECT_EQ(write_json(parse_json(R"({"a": [1], "b": {}})").value(), Layout::indented),
            "{\n  \"a\": [\n    1\n  ],\n  \"b\": {}\n}");
}

TEST(Json, SchemaComesFromTheSameFields) {
  Schemas schemas;
  const std::string reference = R"({"$ref":"#/components/schemas/Sample"})";
  EXPECT_EQ(write_json(schemas.of<Sample>()), reference);
  const json::value all = schemas.definitions();
  EXPECT_EQ(write_json(all.at_pointer("/Sample/required")), R"(["name","protected"])");
  EXPECT_EQ(write_json(all.at_pointer("/Sample/properties/parts/items")), reference);
  EXPECT_EQ(write_json(all.at_pointer("/Colour/enum")), R"(["red","default"])");
}

}  // namespace
}  // namespace tenure
