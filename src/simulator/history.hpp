#pragma once

// What a simulation leaves behind. Times are counted from its second 0.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/records.hpp"

namespace tenure::simulator {

enum class Happening : std::uint8_t {
  started,
  evicting,
  evicted,
  finished,
  cancelled,
  refused,
  failed,
  ignored,  // an entry of `events` that the scheduler turned down
};
BOOST_DESCRIBE_ENUM(Happening, started, evicting, evicted, finished, cancelled, refused, failed,
                    ignored)

struct LogLine {
  Duration t{};
  Happening event = Happening::started;
  std::optional<std::string> id;
  std::optional<std::vector<scheduler::Seat>> placement;
  std::optional<scheduler::Cause> cause;
  std::optional<std::string> for_;
  std::optional<std::string> reason;
};
BOOST_DESCRIBE_STRUCT(LogLine, (), (t, event, id, placement, cause, for_, reason))

using Log = std::function<void(const LogLine&)>;

// One stay of a job on the nodes.
struct Run {
  std::size_t job = 0;
  MilliGpu charge;  // for all its workers
  Duration start{};
  std::optional<Duration> end;
  Happening outcome = Happening::started;  // how it ended, once it has
  std::optional<scheduler::Cause> cause;   // of its notice
};

// A job that was refused, or failed.
struct Setback {
  std::size_t job = 0;
  Happening event = Happening::refused;
  std::string reason;
};

enum class Stop : std::uint8_t {
  settled,  // nothing more could happen
  until,
  endless,  // the same would have gone on for ever, as for a job that is longer than its window
};
BOOST_DESCRIBE_ENUM(Stop, settled, until, endless)

struct History {
  std::vector<Run> runs;                        // by start
  std::vector<std::optional<Happening>> fates;  // for each job; empty if it has not ended
  std::vector<Setback> setbacks;
  Duration end{};
  Stop stop = Stop::settled;
};

}  // namespace tenure::simulator
