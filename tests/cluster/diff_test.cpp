#include "platform/cluster/diff.hpp"

#include <gmock/gmock.h>

#include <random>

#include "site/images.hpp"

namespace tenure::platform {
namespace {

TEST(Diff, HasThreeLinesAroundEachChange) {
  EXPECT_EQ(diff_of("a\nb\n", "a\nb\n"), "");
  EXPECT_EQ(diff_of("", "a\n"), "@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(diff_of("1\n2\n3\n4\n5\n6\n7\n8\n9\n", "x\n2\n3\n4\n5\n6\n7\n8\n"),
            "@@ -1,4 +1,4 @@\n-1\n+x\n 2\n 3\n 4\n@@ -6,4 +6,3 @@\n 6\n 7\n 8\n-9\n");
}

// As `patch` would. Each line is one letter.
std::string patched(const std::string& before, const std::string& diff) {
  std::string after;
  std::size_t taken = 0;
  for (std::size_t start = 0; start < diff.size(); start = diff.find('\n', start) + 1) {
    if (diff[start] == '@') {
      const std::size_t line = std::max(std::stoul(diff.substr(start + 4)), 1UL) - 1;
      EXPECT_GE(2 * line, taken);
      after += before.substr(taken, 2 * line - taken);
      taken = 2 * line;
      continue;
    }
    const std::string line = diff.substr(start + 1, 2);
    if (diff[start] != '-') after += line;
    if (diff[start] != '+') EXPECT_EQ(before.substr(std::exchange(taken, taken + 2), 2), line);
  }
  return after + before.substr(taken);
}

TEST(Diff, TurnsTheOneTextIntoTheOther) {
  std::mt19937 chance(3);
  const auto line = [&] { return std::string{static_cast<char>('a' + chance() % 6), '\n'}; };
  for (int round = 0; round < 500; ++round) {
    std::string before;
    std::string after;
    for (auto count = chance() % 50; count > 0; --count) {
      const std::string next = line();
      if (chance() % 12 != 0) before += next;
      if (chance() % 12 != 0) after += next;
    }
    ASSERT_EQ(patched(before, diff_of(before, after)), after) << before;
  }
}

TEST(Images, ARegistryAdmitsOnlyWhatGoesOnFromIt) {
  const site::Images images{.registries = {"lab.example", "hub.example/team/", "ubuntu"}};
  for (const char* image :
       {"lab.example/a:1", "hub.example/team/b", "ubuntu:24.04", "ubuntu@sha256:ab"}) {
    EXPECT_TRUE(site::check_image(images, image)) << image;
  }
  for (const char* image : {"lab.example.org/a", "lab.example:5000/a", "hub.example/teammate/b",
                            "ubuntu-x", "hub.example/team/../b", "lab.example/a b", ""}) {
    EXPECT_FALSE(site::check_image(images, image)) << image;
  }
}

}  // namespace
}  // namespace tenure::platform
