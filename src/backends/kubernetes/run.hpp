#pragma once

#include "backends/kubernetes/census.hpp"
#include "backends/kubernetes/hindrance.hpp"
#include "backends/kubernetes/logs.hpp"
#include "backends/kubernetes/volumes.hpp"

namespace tenure::backends::kubernetes {

// What is known of one attempt, whether it is wanted or only has objects left in the cluster.
struct Run {
  AttemptId id;
  std::optional<Attempt> wanted;
  std::map<int, Pod> pods;                    // by rank, as they were last seen
  std::map<std::string, DeviceClaim> claims;  // by uid
  std::map<std::string, PodEvent> events;     // the last of each pod, by its uid
  std::vector<Pod> sharers;                   // the pods that use the project claim that it holds

  // What has been done about it. None of this is stored: all that it saves is calls.
  struct Notes {
    Report report;
    std::string space;
    std::optional<Time> began;       // to start it, not counting the API server's absences
    std::optional<Time> made;        // its objects
    std::set<std::string> replaced;  // the uids of pods that were deleted to be made again
    std::optional<Time> hindered_since;
    bool has_seen_claim = false;
    std::optional<Outcome> verdict;
    Time stop_by{};  // once there is one
    bool is_tidied = false;
  } notes;
};

// All that a step may use.
struct Means {
  const Settings& settings;
  const Client& client;
  const Census& census;
  const Doors& doors;
  Namespaces& namespaces;
  Volumes& volumes;
  Logs& logs;
};

// When to take the next step if nothing happens meanwhile. Never, if empty.
using Again = std::optional<std::chrono::milliseconds>;

// Brings the cluster a step nearer to what is wanted, and updates the notes. It never waits for
// more than a call. Steps may be repeated, by this server or the next, without harm.
Again step(const Means& means, Run& run);

// Nothing of it is wanted, and nothing is left.
bool is_forgotten(const Run& run);

// For `step`: makes its objects, or lets its pod in.
Result<> launch(const Means& means, Run& run, const Attempt& attempt);

}  // namespace tenure::backends::kubernetes
