#include "scratch/life.hpp"

#include <gmock/gmock.h>

#include <random>

#include "scratch/allotment.hpp"

namespace tenure::scratch {
namespace {

using enum Phase;
using site::ScratchType;
using testing::ElementsAre;

std::vector<Phase> steps_towards(Life& life, Goal goal) {
  life.aim_at(goal);
  std::vector<Phase> steps;
  for (; life.has_step() || life.phase == waiting; life.succeed()) steps.push_back(life.phase);
  return steps;
}

TEST(Life, TakesItsStepsInOrder) {
  Life life;
  EXPECT_THAT(steps_towards(life, Goal::prepare),
              ElementsAre(waiting, checking, creating, staging_in));
  EXPECT_THAT(steps_towards(life, Goal::run), ElementsAre(mounting));
  EXPECT_THAT(steps_towards(life, Goal::finish),
              ElementsAre(unmounting, staging_out, destroying, erasing));
  EXPECT_EQ(life.phase, destroyed);
}

TEST(Life, ErasesNoDiskThatItHasNotChecked) {
  Life life{.phase = checking};
  life.fail();
  EXPECT_EQ(life.phase, destroyed);
}

TEST(Life, UnderAnyEventsLosesNoResultAndLeaksNoDisk) {
  std::mt19937 random(8);
  for (int round = 0; round < 5000; ++round) {
    Life life;
    bool was_written_to = false;
    bool is_staged_out = false;
    bool is_erased = false;
    for (int event = 0; event < 60; ++event) {
      const bool is_last = event >= 40;
      const auto roll = random() % 20;
      if (is_last) life.aim_at(Goal::finish);
      if (is_last || roll == 0) life.retry();
      if (!is_last && roll < 4) {
        life.aim_at(random() % 4 == 0 ? static_cast<Goal>(random() % 4) : Goal::run);
      } else if (!is_last && roll == 4 && life.has_step() && !life.is_cleaning_up()) {
        life.fail();
      } else if (life.has_step() || life.phase == waiting) {
        is_staged_out |= life.phase == staging_out;
        is_erased |= life.phase == erasing;
        life.succeed();
      }
      was_written_to |= life.phase == creating;
      if (life.phase >= destroying && life.used)
        ASSERT_TRUE(is_staged_out || life.goal == Goal::discard);
    }
    ASSERT_EQ(life.phase, destroyed);
    ASSERT_EQ(is_erased, was_written_to);
  }
}

// One letter for each disk, which names its server.
std::vector<Disk> disks_on(std::string_view servers) {
  std::vector<Disk> disks;
  for (const char server : servers) disks.push_back({{server}, std::to_string(disks.size())});
  return disks;
}

std::string allotted(ScratchType type, int count, std::string_view free, const Loads& loads = {}) {
  std::string servers;
  for (const Disk& disk : allot(type, count, disks_on(free), loads)) servers += disk.server;
  return servers;
}

TEST(Allotment, SpreadsLustreAsEvenlyAsItCan) {
  EXPECT_EQ(allotted(ScratchType::lustre, 5, "aaaabbbb"), "ababa");
  EXPECT_EQ(allotted(ScratchType::lustre, 5, "aaaabbbb", {{"a", 1}}), "babab");
  EXPECT_EQ(allotted(ScratchType::lustre, 5, "abbbbc"), "bacbb");
  EXPECT_EQ(allotted(ScratchType::lustre, 4, "abc"), "");
}

TEST(Allotment, PutsNfsOnTheLeastLoadedServerThatHasEnough) {
  EXPECT_EQ(allotted(ScratchType::nfs, 2, "aabbbc", {{"a", 1}, {"b", 2}}), "aa");
  EXPECT_EQ(allotted(ScratchType::nfs, 3, "aabbbc", {{"a", 1}, {"b", 2}}), "bbb");
  EXPECT_EQ(allotted(ScratchType::nfs, 4, "aabbbc"), "");
}

}  // namespace
}  // namespace tenure::scratch
