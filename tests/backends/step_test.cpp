#include "backends/local/inside/step.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "base/text.hpp"

namespace tenure::backends {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Result<Step> step_of(std::string_view line, const Variables& callers = {},
                     const std::set<Seat>& taken = {}) {
  const auto pieces = split(line, ' ');
  const std::vector<std::string> words(pieces.begin(), pieces.end());
  return plan_step(words, {"a", "b", "c"}, callers,
                   [&](Seat seat) { return taken.contains(seat); });
}

// The tasks' workers, as "aab", or else the error.
std::string places_of(std::string_view line, const Variables& callers = {}) {
  const Result<Step> step = step_of(line, callers);
  if (!step) return step.error().message;
  std::string places;
  for (const Task& task : step->tasks) places += task.variables.at("SLURMD_NODENAME");
  return places;
}

TEST(Srun, SpreadsTasksInBlocksWhateverTheSpelling) {
  const std::map<std::string, std::string> cases = {
      {"x", "abc"},
      {"-n 4 x", "aabc"},
      {"-ln2 x", "ab"},
      {"--ntasks=1 x", "a"},
      {"--ntasks-per-node 2 -N2 x", "aabb"},
      {"--tasks-per-node=2 -x a,b x", "cc"},
      {"--nodes=1 --ntasks=1 -w b x", "b"},
      {"-w b,b x", "b"},
      {"-r 1 -N 1-2 x", "bc"},
  };
  for (const auto& [line, places] : cases) EXPECT_EQ(places_of(line), places) << line;
}

TEST(Srun, TakesItsDefaultsFromTheScript) {
  const Variables script = {{"SLURM_NTASKS", "6"}, {"SLURM_NTASKS_PER_NODE", "2"}};
  EXPECT_EQ(places_of("x", script), "aabbcc");
  EXPECT_EQ(places_of("-N1 x", script), "aa");
  EXPECT_EQ(places_of("--ntasks-per-node=1 x", script), "abc");
  EXPECT_EQ(places_of("-n1 x", script), "a");
}

TEST(Srun, LeavesTheCommandsOwnOptionsAndNamesThoseThatItIgnores) {
  const Step step = step_of("-u --gres tmp:1 -c4 --exclusive python -n 3 -- y").value();
  EXPECT_THAT(step.command, ElementsAre("python", "-n", "3", "--", "y"));
  EXPECT_THAT(step.ignored, ElementsAre("--cpus-per-task", "--exclusive", "--gres"));
}

TEST(Srun, RefusesWhatTheJobCannotDo) {
  const std::map<std::string, std::string> cases = {
      {"-n", "--ntasks needs a value"}, {"-n 2", "name a command"}, {"-n 0 x", "from 1 to 4096"},
      {"-n many x", "'many'"},          {"-N 4 x", "from 1 to 3"},  {"-w d x", "workers are a,b,c"},
      {"-x a,b,c x", "only 0 of"},      {"-z x", "no option -z"},
  };
  for (const auto& [line, cause] : cases) EXPECT_THAT(places_of(line), HasSubstr(cause)) << line;
}

Variables with_four_cards(Variables variables = {}) {
  variables["TENURE_CARDS"] = "2,3,6,7";
  return variables;
}

// Each task's worker and cards, as "a01 a23", with "*" for all. Or else the error.
std::string cards_of(std::string_view line, const Variables& script = {},
                     const std::set<Seat>& taken = {}) {
  const Result<Step> step = step_of(line, with_four_cards(script), taken);
  if (!step) return step.error().message;
  std::vector<std::string> tasks;
  for (const Task& task : step->tasks) {
    tasks.push_back(task.variables.at("SLURMD_NODENAME") +
                    (task.cards ? fmt::to_string(fmt::join(*task.cards, "")) : "*"));
  }
  return fmt::to_string(fmt::join(tasks, " "));
}

TEST(Srun, GivesEachTaskTheCardsThatItsOptionsAskFor) {
  const std::map<std::string, std::string> cases = {
      {"-N1 -n2 x", "a* a*"},
      {"-N2 -n3 --gpus-per-task=2 x", "a01 a23 b01"},
      {"-N1 -n2 --gres=tmp:1,gpu:a100:2 x", "a01 a01"},
      {"-n1 --gres=gpu x", "a0"},
      {"-n1 --gres=none x", "a"},
      {"-n2 -G 3 x", "a01 b0"},
      {"-N1 --gpus-per-node=2 --ntasks-per-gpu=2 x", "a0 a0 a1 a1"},
      {"-N1 -n3 --gpu-bind=verbose,per_task:2 x", "a01 a23 a01"},
      {"-N1 -n4 --gpu-bind=map_gpu:3*2,1 x", "a3 a3 a1 a3"},
      {"-N1 -n2 --gpus-per-task=1 --gpu-bind=none x", "a01 a01"},
      {"-N1 -n3 --gpus-per-task=2 x", "this step needs 6 GPUs on a worker, and each has 4"},
      {"--gres=gpu:5 x", "--gres is '5', and in this job must be from 0 to 4"},
      {"--gpus=two x", "--gpus is 'two', and in this job must be from 0 to 16384"},
      {"-G2 -N1 -n2 --gpu-bind=map_gpu:3,2 x", "a1 a0"},
      {"-N1 -n2 --gpu-bind=mask_gpu:0x3,C x", "a01 a23"},
      {"--gpu-bind=mask_gpu:0xg x", "--gpu-bind has '0xg', which is not a mask such as 0x3"},
      {"-n1 --gres=gres:gpu:1 x", "a0"},
      {"-G2 x", "--gpus is 2, which leaves some of this step's 3 workers none"},
  };
  for (const auto& [line, cards] : cases) EXPECT_EQ(cards_of(line), cards) << line;
}

TEST(Srun, TakesTheScriptsBinding) {
  const Variables script = {{"SLURM_GPUS_PER_TASK", "2"}};
  EXPECT_EQ(cards_of("-N1 -n2 x", script), "a01 a23");
  EXPECT_EQ(cards_of("-n1 --gres=gpu:4 x", script), "a*");
  EXPECT_EQ(cards_of("-N1 -n2 --gres=gpu:4 x", script), "a01 a23");
  EXPECT_EQ(cards_of("-N1 -n2 x", {{"SLURM_GPU_BIND", "single:1"}}), "a0 a1");
  EXPECT_THAT(step_of("x", with_four_cards({{"SLURM_GPU_BIND", "nearest"}}))->ignored,
              ElementsAre("--gpu-bind"));
}

TEST(Srun, KeepsOffTheCardsOfOtherSteps) {
  const std::set<Seat> taken = {{0}, {0, 0}, {0, 2}, {0, 3}};
  EXPECT_EQ(cards_of("-n1 -G1 x", {}, taken), "a1");
  EXPECT_EQ(cards_of("-n1 -G2 x", {}, taken), "b01");
  EXPECT_EQ(cards_of("-w a -G2 x", {}, taken), "");
  EXPECT_EQ(cards_of("-w a -G2 --overlap x", {}, taken), "a01");
  EXPECT_EQ(cards_of("-w a -G2 x", {{"SLURM_OVERLAP", "1"}}, taken), "a01");
  EXPECT_EQ(cards_of("-w a x", {}, taken), "a*");
}

TEST(Srun, BindsNothingInAJobWithNoCards) {
  EXPECT_EQ(places_of("--gpu-bind=map_gpu:0 x"), "abc");
  EXPECT_EQ(places_of("--gres=gpu:1 x"), "--gres asks for GPUs, and this job has none");
}

TEST(Srun, CountsLocalRanksAmongTheCardsThatATaskSees) {
  const Variables job = with_four_cards({{"LOCAL_RANK", "0"}});
  EXPECT_EQ(step_of("-N1 -n2 x", job)->tasks[1].variables.at("LOCAL_RANK"), "1");
  EXPECT_EQ(step_of("-N1 -n2 --gpus-per-task=1 x", job)->tasks[1].variables.at("LOCAL_RANK"), "0");
}

TEST(Srun, NeverGivesOneCardToTwoTasksThatEachAskedForTheirOwn) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  int waits = 0;
  for (int round = 0; round < 200; ++round) {
    std::set<Seat> taken;
    std::set<Seat> seen;
    for (int count = 0; count < 6; ++count) {
      const int each = std::uniform_int_distribution(1, 2)(random);
      const int tasks = std::uniform_int_distribution(1, 6)(random);
      const std::string line = fmt::format("-n{} --gpus-per-task={} x", tasks, each);
      const Step step = step_of(line, with_four_cards(), taken).value();
      ASSERT_THAT(step.tasks.size(), testing::AnyOf(0, tasks));
      waits += step.tasks.empty() ? 1 : 0;
      for (const Task& task : step.tasks) {
        const Cards cards = task.cards.value_or(Cards{});
        ASSERT_EQ(cards.size(), each);
        for (const int card : cards) ASSERT_TRUE(seen.insert({task.rank, card}).second) << line;
      }
      taken.insert(step.seats.begin(), step.seats.end());
    }
  }
  EXPECT_GT(waits, 100);
}

}  // namespace
}  // namespace tenure::backends
