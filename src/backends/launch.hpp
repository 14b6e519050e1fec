#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/amounts.hpp"

// What a backend is asked to run.
namespace tenure::backends {

// Where all of a workload's workers see its private folder.
inline constexpr const char* private_folder_inside = "/tenure/work";

// Whose rights the work has.
struct Identity {
  std::string account;            // the user's linked Unix account; empty if there is none
  std::int64_t group_number = 1;  // 1 to 1,000,000, never reused: picks an unlinked user's uid
};

struct Worker {
  std::string node;
  std::vector<int> cards;  // indexes into the machine's cards
  MilliGpu gpus;           // under one GPU, a share of its one card
  MilliCpu cpus;           // zero for no limit
  Bytes memory;            // zero for no limit
  Bytes gpu_memory;        // a cap for each card; zero for none
};

// Where a volume's files are kept.
struct Disk {
  std::string name;               // no two volumes ever have the same
  std::string lane_folder;        // empty for the backend's own choice
  std::int64_t group_number = 1;  // whose user id its files have on disk
  bool made = false;              // so that one that has gone does not begin again, empty
  // For a cluster:
  std::string storage_class;
  Bytes size;           // zero if it has none
  std::string project;  // set if it is on one node, and so in this project alone
};

struct Mount {
  Disk disk;
  std::string path;  // at which the work sees it
  bool writable = false;
};

inline constexpr const char* secrets_folder = "/tenure/secrets";
inline constexpr const char* scratch_inside = "/tenure/scratch";

// A project's claim on a card, which its deployments' pods share.
using ClaimId = std::int64_t;

// A pod that a deployment has made, and that waits to be let in.
struct GatedPod {
  std::string name;
  std::string uid;
};

// What an attempt runs. It never changes.
struct Launch {
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;
  std::string folder;  // where it was submitted from; used only for a linked account
  Identity identity;
  std::vector<Worker> workers;  // in rank order; at least one
  std::vector<Mount> mounts;
  std::map<std::string, std::string> secret_files;  // by name; they never touch a disk
  std::vector<std::string> host_folders;  // shown to a linked account, with its own rights
  std::vector<std::string> programs;      // host folders that are shown read-only to anyone
  std::vector<std::string> notes;         // sentences for the start of the log
  std::string refusal;                    // if set, it fails to start, and this says why
  // Only the first worker runs the command, as with a Slurm batch script. The rest await `srun`.
  bool first_worker_only = false;
  // The command waits for `Reach::attend`, and has its input and output there.
  bool attended = false;
  std::string scratch;  // the host folder on which its own file system is mounted, if it has one

  // For a cluster:
  std::string project;
  std::string image;
  std::string registry_login;  // a Docker configuration, in JSON; empty for the site's own
  // With a pod, the attempt is that pod's life, and has no command. With only a claim, it holds the
  // worker's card for that claim's pods.
  std::optional<GatedPod> pod;
  std::optional<ClaimId> claim;
};

}  // namespace tenure::backends
