#include "base/yaml.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tenure {
namespace {

using testing::HasSubstr;

std::string as_json(std::string_view yaml) {
  const auto document = parse_yaml(yaml);
  return document ? write_json(document->root) : document.error().message;
}

TEST(Yaml, Reads) {
  const std::tuple<const char*, std::string, const char*> cases[] = {
      {"scalars stay text", "[off, no, 007, 1.10, 'null', ~]",
       R"(["off","no","007","1.10","null",null])"},
      {"nothing", "# only a comment\n", "{}"},
      {"document marks", "---\na: 1\n...\n---\n", R"({"a":"1"})"},
      {"Windows", "\uFEFFa: 1\r\nb: 2\r\n", R"({"a":"1","b":"2"})"},
      {"UTF-16",
       std::string("\xFF\xFE"
                   "a\0:\0 \0\xE9\0",
                   10),
       R"({"a":"é"})"},
      {"old Mac", "# note\ra: 1\r", R"({"a":"1"})"},
      {"alias", "a: &x [1]\nb: *x", R"({"a":["1"],"b":["1"]})"},
      {"own keys beat merged ones", "[&x {a: 1, b: 1}, {<<: *x, a: 2}]",
       R"([{"a":"1","b":"1"},{"a":"2","b":"1"}])"},
      {"earlier merges beat later ones", "{<<: [{a: 1}, {a: 2, b: 2}]}", R"({"a":"1","b":"2"})"},
      {"a quoted << is a key", "'<<': 1", R"({"<<":"1"})"},
  };
  for (const auto& [name, yaml, json] : cases) EXPECT_EQ(as_json(yaml), json) << name;
}

TEST(Yaml, Refuses) {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 30; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  std::string tower = "a0: &a0 [x]\n";
  for (int i = 1; i < 40; ++i) tower += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  const std::pair<std::string, const char*> cases[] = {
      {"a: 1\nb: 2\na: 3", "line 3: the key 'a' is already given on line 1"},
      {"a: 1\n---\nb: 2", "line 3: a second document"},
      {"a: [1, 2\nb: 3", "']' or a comma is missing"},
      {"a:\n  - 1\n b: 3", "line 3: this is not valid YAML"},
      {"a: &x [*x]", "inside its own anchor"},
      {"a: 1\nb: caf\xE9", "line 2: this is not UTF-8"},
      {"[a]: 1", "a key must be text"},
      {"<<: 1", "'<<' takes keys with values"},
      {",", "unexpected character"},
      {bomb, "limit of 2000000 values"},
      {tower, "limit of 32 levels"},
      {std::string(100'000, '['), "limit of 32 levels"},
      {std::string(largest_yaml.value + 1, ' '), "limit of 16Mi"},
  };
  for (const auto& [yaml, message] : cases) EXPECT_THAT(as_json(yaml), HasSubstr(message));
}

TEST(Yaml, ErrorsOfMeaningHaveTheirLine) {
  const auto document = parse_yaml("- {gpus: 1, cpus: 1, memory: 1}\n- gpus: 1\n\n  cpsu: 2\n");
  EXPECT_EQ(document->as<std::vector<Resources>>().error().message,
            "line 4: [1]: unknown key 'cpsu'; did you mean 'cpus'?");
}

TEST(Yaml, AnyJumbleIsReadOrGivenALine) {
  constexpr std::string_view pieces[] = {"a",   ": ", "\n", "  ", "- ", "[",  "]", "{",   "}", ",",
                                         "&x ", "*x", "<<", "'",  "\"", "? ", "|", "---", "#", "!"};
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    std::string yaml;
    for (auto n = random() % 14; n > 0; --n) yaml += pieces[random() % std::size(pieces)];
    if (const auto document = parse_yaml(yaml); !document) {
      ASSERT_THAT(document.error().message, testing::StartsWith("line ")) << yaml;
    }
  }
}

}  // namespace
}  // namespace tenure
