#include "platform/scratch/directives.hpp"

#include <gmock/gmock.h>

#include <random>

#include "scratch/shell.hpp"

namespace tenure::platform {
namespace {

using scratch::Transfer;
using scratch::Wish;
using testing::HasSubstr;

const std::string clean =
    "#!/bin/bash\n"
    "#SBATCH -N 2\n"
    "#DW jobdw type=scratch access_mode=striped pool=nvme capacity=3TiB\n"
    "#DW stage_in type=directory source=\"/home/u/my data/\" destination=$DW_JOB_STRIPED/in\n"
    "#DW stage_out type=file source=${DW_JOB_STRIPED}//model.pt destination=/home/u/$(x).pt\n"
    "train\n";

std::optional<Wish> wish_in(std::string_view script) {
  return read_storage_lines(script, ReadFor::tenure).value().wish;
}

std::string refusal_of(const std::string& lines) {
  const auto read = read_storage_lines("#!/bin/sh\n" + lines, ReadFor::tenure);
  return read ? "" : read.error().message;
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

TEST(StorageLines, AreReadAsDataWarpSpellsThem) {
  EXPECT_EQ(wish_in(clean), (Wish{"nvme",
                                  Bytes{std::int64_t{3} << 40},
                                  {Transfer{"/home/u/my data/", "in", true}},
                                  {Transfer{"/home/u/$(x).pt", "model.pt", false}}}));
  EXPECT_EQ(wish_in("#!/bin/sh\n#DWIM\ntrue"), std::nullopt);
}

TEST(StorageLines, MeanTheSameHoweverTheyWereSaved) {
  for (const std::string& script :
       {"\xEF\xBB\xBF" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
        replaced(clean, "\n", "  \n\n"), replaced(clean, " type", "\t type"),
        replaced(clean, " type", "\xC2\xA0type"), replaced(clean, "3TiB", "3t # plenty")}) {
    EXPECT_EQ(wish_in(script), wish_in(clean)) << script;
  }
}

TEST(StorageLines, CountAsSlurmDoes) {
  const auto bytes = [](const std::string& size) {
    return wish_in("#DW jobdw capacity=" + size).value_or(Wish{}).capacity.value;
  };
  EXPECT_EQ(bytes("2G"), std::int64_t{2} << 30);
  EXPECT_EQ(bytes("2GB"), 2'000'000'000);
  for (const char* size :
       {"100", "1.5TiB", "2Gi", "0G", "-1G", "4nodes", "99999999999999999999P"}) {
    EXPECT_THAT(refusal_of(fmt::format("#DW jobdw capacity={}", size)),
                HasSubstr("line 2: capacity="));
  }
}

TEST(StorageLines, AreRefusedWithTheLineAndTheCause) {
  const std::string staged = "#DW jobdw capacity=1G\n#DW stage_in type=file ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"#DW jobdw capacty=1G", "did you mean 'capacity'"},
      {"#DW jobdw capacity=1G type=cache", "only type=scratch"},
      {"#DW jobdw capacity=1G\n#DW jobdw capacity=1G", "line 3: a job can have only one"},
      {"#DW jobdw capacity = 1G", "not of the form name=value"},
      {"#DW jobdw \\\n#  capacity=1G", "cannot be continued"},
      {" #DW jobdw capacity=1G", "must begin the line"},
      {"#DW stage_in type=file source=/a destination=$DW_JOB_STRIPED", "line 2: staging needs"},
      {staged + "source=/a b destination=$DW_JOB_STRIPED", "needs quotes"},
      {staged + "source=~/a destination=$DW_JOB_STRIPED", "must be an absolute path"},
      {staged + "source=/home/$USER/a destination=$DW_JOB_STRIPED", "Write %u"},
      {staged + "source=/a destination=$DW_JOB_STRIPED/../b", "with no '..'"},
      {staged + "source=/a destination=$DW_JOB_STRIPED2", "must be in $DW_JOB_STRIPED"}};
  for (const auto& [lines, cause] : cases) EXPECT_THAT(refusal_of(lines), HasSubstr(cause));
}

TEST(StorageLines, AfterTheFirstCommandAreNoted) {
  const StorageLines lines =
      read_storage_lines("true\n#DW jobdw capacity=1G", ReadFor::tenure).value();
  EXPECT_FALSE(lines.wish);
  EXPECT_THAT(lines.notes.at(0).text, HasSubstr("after the first command, on line 1"));
}

TEST(Shell, PassesAnyWordThroughAShellAsItIs) {
  std::mt19937 random(8);
  const std::string_view letters = "a '\"\\$`;&|*?~#!(){}<>\n\t-";
  scratch::Words words{"printf", "%s/"};
  std::string expected;
  for (int count = 0; count < 500; ++count) {
    std::string& word = words.emplace_back(random() % 8, ' ');
    for (char& letter : word) letter = letters[random() % letters.size()];
    expected += word + "/";
  }
  const scratch::Shell shell(-1, std::chrono::minutes{1});
  EXPECT_EQ(shell.read("localhost", {"sh", "-c", scratch::for_a_shell(words)}).value(), expected);
}

}  // namespace
}  // namespace tenure::platform
