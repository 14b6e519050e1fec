#pragma once

// Any history as workloads, and a site for one that comes without.

#include "simulator/workloads.hpp"

namespace tenure::simulator {

inline constexpr std::int64_t most_made_gpus = 800'000;

struct Replay {
  std::vector<std::pair<int, WorkloadEntry>> entries;  // each with its line
  std::optional<Time> start;                           // of second 0
  std::int64_t gpus = 0;                               // that a site made for it should have
  std::vector<std::string> notes;                      // what was assumed and skipped
};

// Empty for a trace of Tenure's own. `nodes` has the GPUs of each node that it is to run on; with
// none, `gpus` is how many there are to be, and with neither it finds that out.
Result<std::optional<Replay>> read_foreign(std::string_view bytes, std::vector<int> nodes,
                                           std::optional<std::int64_t> gpus);

// Nodes of 8 GPUs, and a group for each of the replay's, with a Min in proportion to
// its use. It adds notes on that.
std::string site_for(Replay& replay, scheduler::Preset lending);

}  // namespace tenure::simulator
