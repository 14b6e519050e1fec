#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/inventory.hpp"
#include "backends/share_limit.hpp"
#include "base/ids.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace tenure::backends {

struct CardReading;
class Cluster;
class Files;
struct Launch;
class Reach;

// One run of a workload. Numbers start at 1, and each start takes a new one.
struct AttemptId {
  WorkloadId workload;
  int number = 1;

  friend constexpr auto operator<=>(AttemptId, AttemptId) = default;
};

struct Attempt {
  AttemptId id;
  std::shared_ptr<const Launch> launch;
  // Set to give notice: SIGTERM at once, and SIGKILL at this time. It can only move earlier.
  std::optional<Time> kill_at;
  bool has_started = false;  // as was reported, perhaps to an earlier server
};

enum class Ending : std::uint8_t {
  exited,           // by itself, with `exit_code`
  signalled,        // by `signal`
  killed,           // it was still there at `kill_at`
  out_of_memory,    // it passed its memory limit
  failed_to_start,  // the command never ran; `reason` says why
  withdrawn,        // notice came first, so the command never ran
  lost,             // it may have run, but its end is unknown, as after a reboot
};

struct Outcome {
  Ending ending = Ending::lost;
  // As a shell would report it: 128 + `signal` for a signal, 127 for a missing command, and 125
  // where the command gave none. With several workers, that of the first to fail.
  int exit_code = 0;
  int signal = 0;
  bool noticed = false;    // notice reached it before it ended, so even code 0 may not mean "done"
  Time at;                 // when it ended, which may be while the server was down
  std::string reason;      // a sentence for people; empty for `exited`
  std::string belongs_on;  // if it is `lost` because a volume of its is on this other node
};

// What is known of an attempt. With neither field set, it is starting.
struct Report {
  AttemptId id;
  std::optional<Time> started;
  std::optional<Outcome> outcome;  // set only once its processes are gone and its cards are free
  std::optional<ShareLimit> share_limit;  // once work on less than whole cards has started
  std::string hindrance;                  // a sentence, while something keeps it from running
};

struct LogPiece {
  std::string bytes;      // as the work wrote them, so not always UTF-8
  std::int64_t next = 0;  // the offset to read from next
  std::int64_t size = 0;  // of the whole log so far
};

// Makes what runs match what should run. Every method may be called from any thread.
// Destroying a backend leaves its work running, for the next one to find.
class Backend {
 public:
  virtual ~Backend();

  // The same pointer until something changes, which calls the function given to `on_change`.
  [[nodiscard]] virtual std::shared_ptr<const Inventory> inventory() const = 0;

  // The latest of each card that is measured. It never waits for a driver. A new error calls the
  // function given to `on_change`.
  [[nodiscard]] virtual std::vector<CardReading> readings() const;

  // The ways into running work, and between groups' networks.
  [[nodiscard]] virtual Reach& reach() const = 0;

  // Null if the backend keeps no files.
  [[nodiscard]] virtual const Files* files() const { return nullptr; }

  // Null on one machine.
  [[nodiscard]] virtual Cluster* cluster() const { return nullptr; }

  // Has `wake` called, on another thread, whenever `reports` has something new. It must not block
  // or call the backend. Setting an empty function waits for a call in progress.
  virtual void on_change(std::function<void()> wake) = 0;

  // Takes every attempt whose start has been committed and whose end has not, and returns without
  // waiting for them. An attempt runs at most once, however often it is listed and whenever the
  // server dies. Leaving one out says that its outcome is stored: it is no longer reported, and is
  // killed if it still runs. Nothing is started or killed before the first call.
  virtual void reconcile(std::span<const Attempt> wanted) = 0;

  // The present state of the attempts last given to `reconcile`, in order of id. An outcome is
  // repeated, across restarts too, until its attempt is left out. Fails once the backend can no
  // longer act; the work goes on, and a restart of the server finds it.
  [[nodiscard]] virtual Result<std::vector<Report>> reports() const = 0;

  // Up to `most` bytes of what a workload's attempts wrote, one after another. The log is empty
  // before the first start, complete once an outcome is reported, and kept after the end.
  [[nodiscard]] virtual Result<LogPiece> read_log(WorkloadId workload, std::int64_t offset,
                                                  std::int64_t most) const = 0;

  // Deletes an ended workload's log. If it has no private folder, the rest of it may go too.
  [[nodiscard]] virtual Result<> discard_log(WorkloadId /*workload*/) const { return {}; }
};

}  // namespace tenure::backends
