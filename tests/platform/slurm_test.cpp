#include <gmock/gmock.h>

#include <random>

#include "base/json.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "platform/batch/dependencies.hpp"
#include "platform/slurm/script.hpp"
#include "platform/slurm/start.hpp"
#include "platform/slurm/values.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

struct Reading : ScriptReading {
  Submission job;
};

Result<Reading> read(std::string script, Submission job = {}) {
  const SiteNames site{{"default", "fast"},
                       {"default", "night"},
                       {"A100", "V100", "A100-1g.10gb"},
                       [](const std::string& project) -> Result<bool> { return project == "llm"; }};
  job.script = std::move(script);
  ScriptReading reading = TRY(apply_script(job, site));
  return Reading{std::move(reading), std::move(job)};
}

Result<Reading> with(std::string_view options) {
  return read(fmt::format("#!/bin/bash\n#SBATCH {}\ntrue\n", options));
}

// All that was read, to compare with another reading.
std::string meaning(const Result<Reading>& reading) {
  if (!reading) return reading.error().message;
  Submission job = reading->job;
  job.script.reset();
  return fmt::format("{} {} {}", to_json_text(job), to_json_text(reading->settings),
                     fmt::join(reading->notes, " "));
}

std::string size_text(const Size& size) {
  const auto text = [](const auto& amount) { return amount ? to_text(*amount) : "-"; };
  return fmt::format("{} x {} {} {}", size.workers.value_or(1), text(size.gpus), text(size.cpus),
                     text(size.memory));
}

TEST(Sbatch, AsksForEachWorkersGpusCpusAndMemory) {
  for (const auto& [options, size] : std::vector<std::pair<const char*, const char*>>{
           {"--gres=gpu", "1 x 1 - -"},
           {"--gres=gpu:2 -c 8 --mem=16G", "1 x 2 8 16Gi"},
           {"--gres gpu:a100:2 --mem 2048", "1 x 2 - 2Gi"},
           {"--gres=mps:25", "1 x 0.25 - -"},
           {"-N2 -G8", "2 x 4 - -"},
           {"--gpus=4 --gpus-per-task=1 -c 2", "1 x 4 8 -"},
           {"--gpus-per-task=2 --gres=gpu:4 -c 2", "1 x 4 4 -"},
           {"--nodes=2-4 --gpus-per-node=v100:1", "2 x 1 - -"},
           {"-N 2 --ntasks-per-node=4 --gpus-per-task=1 -c 3", "2 x 4 12 -"},
           {"-n 8 --ntasks-per-node 4 --mem-per-cpu=1gb", "2 x - 4 4Gi"},
           {"-G 2 --cpus-per-gpu=4 --mem-per-gpu=10G", "1 x 2 8 20Gi"},
           {"-G 2 --ntasks-per-gpu=2 -c 2", "1 x 2 8 -"},
           {"-n 4", "1 x - 4 -"},
           {"-G 1 -G 3", "1 x 3 - -"}}) {
    const Result<Reading> reading = with(options);
    ASSERT_TRUE(reading) << reading.error().message;
    EXPECT_EQ(size_text(reading->job), size) << options;
    EXPECT_THAT(reading->notes, IsEmpty()) << options;
  }
}

TEST(Sbatch, NamesTheThingsOfThisSite) {
  const Submission job =
      with("-A llm -p old,fast -q night -C 'v100|k80' -J \"my job\" # -J other").value().job;
  EXPECT_EQ(std::tie(job.project, job.pool, job.queue, job.name),
            std::tuple("llm", "fast", "night", "my job"));
  EXPECT_THAT(job.models, ElementsAre("V100"));
  EXPECT_THAT(with("--gres=gpu:nvidia_a100:1")->job.models, ElementsAre("A100"));
  EXPECT_THAT(with("--gres=gpu:1g.10gb:1")->job.models, ElementsAre("A100-1g.10gb"));
}

TEST(Sbatch, GivesWayToWhatIsSubmitted) {
  Submission given;
  given.gpus = one_gpu;
  given.name = "mine";
  const Submission job = read("#SBATCH -G 4 -J its --mem-per-gpu=2G -t 5\ntrue", given).value().job;
  EXPECT_EQ(size_text(job), "1 x 1 - 2Gi");
  EXPECT_EQ(std::tie(job.name, job.time_limit), std::tuple("mine", 5min));
}

TEST(Sbatch, ReadsEveryFormOfTime) {
  for (const auto& [text, time] :
       std::vector<std::pair<const char*, Duration>>{{"90", 90min},
                                                     {"30:15", 30min + 15s},
                                                     {"100:00:01", 100h + 1s},
                                                     {"2-12", 60h},
                                                     {"0-1:30", 90min},
                                                     {"1-0:0:5", 24h + 5s},
                                                     {"0", 0s},
                                                     {"UNLIMITED", 0s}}) {
    EXPECT_EQ(parse_slurm_time(text).value(), time) << text;
  }
}

TEST(Sbatch, NamesWhatItIgnoresByLine) {
  const Result<Reading> reading = read(
      "#!/bin/bash\n#SBATCH --mail-type=END -G 1\n##SBATCH -G 2\n #SBATCH -G 3\n#SBATCH --tiem=5\n"
      "#SBATCH -p gpu --gres=gpu:k80:1\n#PBS -l nodes=1\ndate\n#SBATCH -G 4\n");
  EXPECT_EQ(reading.value().job.gpus, one_gpu);
  EXPECT_THAT(reading->notes,
              ElementsAre(StartsWith("Line 2: '--mail-type END' is ignored"),
                          StartsWith("Line 2: Its GPUs are replaced by those of line 6"),
                          StartsWith("Line 4: '#SBATCH -G 3' is ignored"),
                          HasSubstr("the nearest is --time"), StartsWith("Line 6: '-p gpu'"),
                          StartsWith("Line 6: 'k80'"), StartsWith("Line 7: '#PBS"),
                          HasSubstr("after the first command, on line 8")));
}

TEST(Sbatch, RefusesAWrongValueWithItsLine) {
  for (const char* options : {"--time=2h",
                              "-t 1:2:3:4",
                              "--time",
                              "--time = 5",
                              "--mem=1.5G",
                              "--mem=lots",
                              "--mem=99999999999T",
                              "-N 0",
                              "-N 4-2",
                              "-c -1",
                              "--gres=gpu:two",
                              "--gres=gpus:2",
                              "--gres=gpu:a100:1,gpu:v100:1",
                              "-N 2 -G 3",
                              "-a 5-1",
                              "-a 0-2000",
                              "-a 1-4%0",
                              "-a 1,1",
                              "-d afterok",
                              "-d afterok:$JOB",
                              "-d someday:4",
                              "-J my job",
                              "-J 'open",
                              "–N 2",
                              "--nt=2",
                              "--open-mode=keep",
                              "hetjob",
                              "--test-only",
                              "-n 999999"}) {
    const Result<Reading> reading = with(options);
    ASSERT_FALSE(reading) << options;
    EXPECT_THAT(reading.error().message, StartsWith("line 2: ")) << options;
  }
}

TEST(Sbatch, FillsInFileNames) {
  const std::map<char, std::string> values{{'j', "42"}, {'x', "train"}};
  EXPECT_EQ(expand_pattern("%x/%4j-%8x.%%j%q%", values), "train/0042-train.%j%q%");
  EXPECT_EQ(expand_pattern("%99j", values), "0000000042");
}

class RandomScripts : public testing::Test {
 protected:
  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
  std::string one_of(const std::vector<std::string>& all) { return all[below(all.size())]; }

 private:
  std::mt19937 random_{5};  // NOLINT(bugprone-random-generator-seed): a failure must replay
};

TEST_F(RandomScripts, MeanTheSameHoweverTheyAreSpelledAndSaved) {
  for (int round = 0; round < 300; ++round) {
    const std::string end = one_of({"\n", "\r\n", "\r", " \t\n", " # it's -G 9\n"});
    std::string clean = "#!/bin/bash\n";
    std::string messy = one_of({"", "\xEF\xBB\xBF"}) + one_of({"", "#!/bin/bash" + end});
    for (const auto& [name, letter, value] : std::vector<std::array<std::string, 3>>{
             {"nodes", "N", one_of({"1", "2"})},
             {"gpus", "G", one_of({"2", "a100:4"})},
             {"cpus-per-task", "c", std::to_string(1 + below(9))},
             {"time", "t", one_of({"5", "1-2:03"})},
             {"output", "o", "logs/%x.out"},
             {"array", "a", "1-9:2%3"},
             {"dependency", "d", "afterok:3:4"}}) {
      if (below(4) == 0) continue;
      clean += fmt::format("#SBATCH --{}={}\n", name, value);
      const std::string quote = one_of({"", "'", "\""});
      messy += fmt::format(
          "{0}#SBATCH{1}{2}{3}{4}{3}{5}", one_of({"", end, "# a comment" + end}),
          one_of({" ", "\t", "   ", "\u00A0"}),
          one_of({"--" + name + "=", "--" + name + " ", "-" + letter, "-" + letter + " "}), quote,
          value, end);
    }
    const Result<Reading> expected = read(clean + "true\n");
    ASSERT_TRUE(expected) << clean;
    ASSERT_EQ(meaning(read(messy + "true")), meaning(expected)) << messy;
  }
}

TEST_F(RandomScripts, AreReadOrRefusedWithALine) {
  const std::vector<std::string> options{"-N",
                                         "-n",
                                         "-c",
                                         "-G",
                                         "-t",
                                         "-a",
                                         "-d",
                                         "-C",
                                         "--mem=",
                                         "--mem-per-cpu=",
                                         "--mem-per-gpu=",
                                         "--gres=",
                                         "--export=",
                                         "--gpus-per-task=",
                                         "--ntasks-per-gpu=",
                                         "--ntasks-per-node=",
                                         "--"};
  const std::vector<std::string> pieces{"1",  "2", "0", "999999", "4096", "8000000T", ":",
                                        "-",  ",", "%", "=",      "gpu",  "g.",       "'",
                                        "\\", "_", "é", "?",      " ",    "afterok",  "|"};
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string script;
    for (int lines = 1 + below(3); lines > 0; --lines) {
      script += "#SBATCH " + one_of(options) + pieces[below(6)].substr(0, below(4) ? 9 : 0);
      while (below(3) == 0) script += one_of(pieces);
      script += '\n';
    }
    const Result<Reading> reading = read(script);
    if (!reading) {
      ASSERT_THAT(reading.error().message, StartsWith("line ")) << script;
      continue;
    }
    ++accepted;
    ASSERT_GT(reading->job.memory.value_or(Bytes{1}), Bytes{}) << script;
    ASSERT_GT(reading->job.cpus.value_or(one_cpu), MilliCpu{}) << script;
  }
  EXPECT_GT(accepted, 400);
}

TEST_F(RandomScripts, TimesAndArraysAreWhatWasWritten) {
  for (int round = 0; round < 300; ++round) {
    const int seconds = below(5'000'000);
    for (const std::string& text :
         {fmt::format("{}:{}", seconds / 60, seconds % 60),
          fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
          fmt::format("{}-{}:{}:{}", seconds / 86'400, seconds / 3600 % 24, seconds / 60 % 60,
                      seconds % 60)}) {
      ASSERT_EQ(parse_slurm_time(text).value().count(), seconds) << text;
    }
    std::vector<int> indexes;
    std::vector<std::string> ranges;
    for (int first = below(3); first < 100; first = indexes.back() + 1 + below(40)) {
      const int step = 1 + below(4);
      const int count = 1 + below(5);
      for (int each = 0; each < count; ++each) indexes.push_back(first + each * step);
      ranges.insert(ranges.begin(),
                    fmt::format("{}-{}:{}", first, indexes.back() + below(step), step));
    }
    const ArrayRange array = parse_array(fmt::format("{}%7", fmt::join(ranges, ","))).value();
    ASSERT_EQ(std::tie(array.indexes, array.limit), std::tuple(indexes, 7));
  }
}

TEST(Dependencies, AreReadAsSlurmSpellsThem) {
  EXPECT_EQ(to_json_text(parse_dependencies("afterok:1:2_3,singleton,4").value()),
            R"({"each":[{"awaited":"afterok","on":1},{"awaited":"afterok","on":2,"index":3},)"
            R"({"awaited":"singleton","on":0},{"awaited":"afterany","on":4}],"any":false})");
  EXPECT_TRUE(parse_dependencies("afterok:1?after:2").value().any);
  EXPECT_FALSE(parse_dependencies("afterok:1?after:2,after:3"));
}

}  // namespace
}  // namespace tenure::platform
