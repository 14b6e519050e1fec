#include <gmock/gmock.h>

#include <random>

#include "base/quantity.hpp"
#include "simulator/apportion.hpp"
#include "simulator/scenario.hpp"

namespace tenure::simulator {
namespace {

using testing::Contains;
using testing::HasSubstr;

const std::string header = "JobID|JobName|User|Account|Submit|Start|Elapsed|State|AllocTRES\n";
const std::string clean =
    header +
    "1|train|ada|vision|2026-03-01T09:00:00|2026-03-01T09:10:00|1-02:00:00|TIMEOUT|cpu=8,gres/"
    "gpu:a100=4,gres/gpu=4\n"
    "1.batch|batch||vision|2026-03-01T09:10:00|2026-03-01T09:10:00|1-02:00:00|CANCELLED|cpu=8,gres/"
    "gpu=4\n"
    "2_1|sweep|bob|nlp|2026-03-01T09:01:00|2026-03-01T09:01:00|00:05:00|FAILED|cpu=1,gres/"
    "gpu:v100=1\n"
    "2_[2-9]|sweep|bob|nlp|2026-03-01T09:01:00|Unknown|00:00:00|PENDING|\n"
    "3|never|bob|nlp|2026-03-01T09:02:00|None|00:00:00|CANCELLED by 7|\n"
    "4|big|bob|nlp|2026-03-01T09:03:00|2026-03-01T10:00:00|10:00|COMPLETED|cpu=96,gres/gpu=12\n";
const std::string its_jobs = "1 vision @0 93600s 1x4; 2_1 nlp @60 300s 1x1; 4 nlp @180 600s 2x6; ";

std::string jobs_in(const std::string& text, std::optional<std::int64_t> gpus = 16) {
  const Result<Scenario> scenario = scenario_for({"h", text}, gpus);
  if (!scenario) return scenario.error().message;
  std::string jobs;
  for (const Job& job : scenario->jobs) {
    jobs += fmt::format("{} {} @{} {}s {}x{}; ", job.name, job.request.group, job.at.count(),
                        job.duration.count(), job.request.workers, to_text(job.request.gpus));
  }
  return jobs;
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

TEST(Sacct, EachJobThatRanIsReplayedAndTheRestIsCounted) {
  EXPECT_EQ(jobs_in(clean), its_jobs);
  const Scenario scenario = scenario_for({"h", clean}, 16).value();
  EXPECT_THAT(scenario.notes, Contains("Skipped each job step: 1."));
  EXPECT_THAT(scenario.notes, Contains("Skipped each job that never ran: 2."));
  EXPECT_THAT(scenario.site_file,
              HasSubstr(R"("vision", budgets: [{pool: main, min: {gpus: 16}})"));
}

TEST(Sacct, AsPeopleSaveItReadsTheSame) {
  for (const std::string& text :
       {replaced(clean, "\n", "\r\n"), "\xEF\xBB\xBF" + clean, replaced(clean, "|", ";"),
        replaced(clean, "|", "\t"), replaced(clean, "|", ","), replaced(clean, "\n", "|\n"),
        "[ada@login ~]$ sacct -P --format=JobID,User\n" + clean + "[ada@login ~]$ \n",
        clean + header, replaced(clean, "train", "a|b"), replaced(clean, "train", "caf\xE9"),
        replaced(clean, "01T", "01 ")}) {
    EXPECT_EQ(jobs_in(text), its_jobs) << text;
  }
}

TEST(Sacct, FixedColumnsAreReadByTheirRule) {
  const std::string table =
      "JobID      Account              Submit    Elapsed  AllocTRES \n"
      "------- ---------- ------------------- ---------- ---------- \n"
      "7           vision 2026-03-01T09:00:00   00:01:00 ";
  EXPECT_EQ(jobs_in(table + "gres/gpu=2 \n"), "7 vision @0 60s 1x2; ");
  EXPECT_THAT(jobs_in(table + "gres/gpu=+ \n"),
              HasSubstr("line 3: sacct has cut the alloctres short"));
}

TEST(Sacct, WhatWasCutShortOrRoundedIsNeverMisread) {
  EXPECT_THAT(jobs_in(replaced(clean, "1-02:00:00|T", "10-02:00:+|T")),
              HasSubstr("line 2: sacct has cut the elapsed short"));
  const std::string by_cpus =
      "JobID|Account|Submit|Elapsed|AllocCPUS\n1|a|2026-03-01T09:00:00|01:00|";
  EXPECT_EQ(jobs_in(by_cpus + "2K", 2048), "1 a @0 60s 256x8; ");
  EXPECT_THAT(jobs_in(by_cpus + "1.17K", 2048), HasSubstr("line 2: the alloccpus is '1.17K'"));
  EXPECT_THAT(jobs_in(by_cpus + "1.17K", 2048), HasSubstr("sacct --allusers"));
}

TEST(Sacct, AFileThatCannotBeUsedSaysHowToSaveOne) {
  EXPECT_THAT(jobs_in("JobID|State\n1|COMPLETED\n"),
              HasSubstr("line 1: it has no column Submit. Save it with"));
  EXPECT_THAT(jobs_in(header), HasSubstr("no job in it ran"));
  EXPECT_THAT(jobs_in(clean.substr(header.size())), HasSubstr("output of sacct with its header"));
  EXPECT_THAT(jobs_in(clean + "5|cut|bob"),
              HasSubstr("line 8: it does not have the header's 9 columns"));
}

TEST(Swf, ProcessorsStandForGpus) {
  const std::string log =
      "; Version: 2.2\n; MaxProcs: 32\n"
      "1 100 -1 50 32 -1 -1 -1 -1 -1 -1 3 1 -1 -1 -1 -1 -1\n"
      "2 160  5 -1  4 -1 -1 -1 -1 -1  5 3 1 -1 -1 -1 -1 -1\n"
      "3 170  5 20 -1 -1 -1  2 -1 -1  0 4 2 -1 -1 -1 -1 -1\n";
  EXPECT_EQ(jobs_in(log, std::nullopt), "1 group1 @0 50s 4x8; 3 group2 @70 20s 1x2; ");
  EXPECT_THAT(jobs_in(log + "4 180 0"),
              HasSubstr("line 6: a job in the Standard Workload Format is 18 numbers"));
}

TEST(Apportion, KeepsTheSumAndEachBound) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<Claimant> claimants(1 + random() % 8);
    std::int64_t total = 0;
    for (Claimant& one : claimants) {
      const auto least = static_cast<std::int64_t>(random() % 10);
      const auto spare = static_cast<std::int64_t>(random() % 20);
      one = {static_cast<double>(random() % 4), least, least + spare};
      total += least + spare / 2;
    }
    const std::vector<std::int64_t> parts = apportion(total, claimants);
    ASSERT_EQ(std::reduce(parts.begin(), parts.end()), total);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      ASSERT_EQ(std::clamp(parts[i], claimants[i].least, claimants[i].most), parts[i]);
    }
  }
}

}  // namespace
}  // namespace tenure::simulator
