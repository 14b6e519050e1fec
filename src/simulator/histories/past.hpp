#pragma once

// A cluster's history, as another scheduler has recorded it.

#include <map>

#include "simulator/scenario.hpp"

namespace tenure::simulator {

struct PastJob {
  std::string id;
  std::string account;
  std::string user;
  Time submitted{};
  std::optional<Time> started;
  Duration ran{};
  std::int64_t gpus = 0;
  std::optional<std::int64_t> processors;
  int line = 0;
};

struct Past {
  std::vector<PastJob> jobs;                // those that ran
  std::optional<std::int64_t> processors;   // of the whole machine, if it says
  std::map<std::string, int> skipped;       // how many of each sort of row, such as "job step"
  std::vector<std::string> assumptions;     // sentences
  std::optional<Error> lack_of_processors;  // it matters only if they are to stand for GPUs

  Result<> add(PastJob job);
};

// Each gives nothing if the text is not of its format. An error names the line.
Result<std::optional<Past>> read_sacct(std::string_view text);
Result<std::optional<Past>> read_swf(std::string_view text);

// The command that gives a history which can be read.
std::string_view sacct_advice();

// Without their ends, whichever of the three sorts those are.
std::vector<std::string_view> lines_of(std::string_view text);

// Empty unless it is all digits, and not absurdly large.
std::optional<std::int64_t> whole_number(std::string_view text);

}  // namespace tenure::simulator
