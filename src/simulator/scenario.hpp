#pragma once

// What a simulation is given. docs/simulation.md says what each key means.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <map>
#include "scheduler/records.hpp"
#include "scheduler/site.hpp"

namespace tenure::simulator {

inline constexpr std::size_t most_jobs = 2'000'000;
inline constexpr Bytes largest_trace{std::int64_t{512} << 20};

// A workload, with what only the virtual clock may know of it.
struct Job {
  std::string name;
  Duration at{};
  Duration duration{};
  Duration stop_takes{};
  scheduler::Request request;  // its group is always filled in
};

// Something that a person does to a workload.
struct JobChange {
  enum class Verb : std::uint8_t {
    cancel,
    promote,
    demote,
    to_default_queue,
    restart,
    set_urgency
  };

  Verb verb = Verb::cancel;
  std::size_t job = 0;  // its index
  // What differs from its last request:
  std::optional<scheduler::Urgency> urgency;
  std::optional<int> workers;
  std::optional<MilliGpu> gpus;
  std::optional<MilliCpu> cpus;
  std::optional<Bytes> memory;

  [[nodiscard]] scheduler::Request applied_to(scheduler::Request request) const;
};

struct NodeChange {
  enum class Verb : std::uint8_t {
    down,
    up,
    cordon,
    uncordon,
    card_down,
    exclude_card,
    card_up,
    maintain
  };

  Verb verb = Verb::down;
  std::string node;
  int card = 0;
  scheduler::Maintenance maintenance;
};

struct BudgetChange {
  std::string group;
  scheduler::Budget budget;
};

using Change = std::variant<JobChange, NodeChange, BudgetChange>;

struct Event {
  Duration at{};
  Change change;
};

struct Scenario {
  scheduler::Site site;
  Time start{};  // of second 0
  std::optional<Duration> until;
  std::vector<Job> jobs;                  // by time, then in the order they were written
  std::vector<Event> events;              // likewise
  std::map<std::string, double> funding;  // of the groups that have one
  std::string site_file;                  // as it was read, or made up
  std::vector<std::string> notes;         // on what was assumed of a history, and skipped
};

// A file's bytes, and what to call it in errors.
struct Source {
  std::string name;
  std::string bytes;
};

// Reads a scenario file and, after its workloads, those of a trace. With `lending`, all lending
// follows that preset, whatever the pools and budgets say. An error names the file and the line.
Result<Scenario> read_scenario(const Source& file, const std::optional<Source>& trace = {},
                               std::optional<scheduler::Preset> lending = {});

// The same for a history alone, on a site that is made up for it. Its lending is `open` unless
// another is given. With no `gpus`, it has as many as the history says that it had.
Result<Scenario> scenario_for(const Source& history, std::optional<std::int64_t> gpus,
                              std::optional<scheduler::Preset> lending = {});

}  // namespace tenure::simulator
