#pragma once

#include <mutex>

#include "backends/errand_files.hpp"
#include "backends/kubernetes/doors.hpp"
#include "backends/kubernetes/namespaces.hpp"

namespace tenure::backends::kubernetes {

// Keeps many callers that wait for the same object from each asking for it many times a second.
class Pacer {
 public:
  bool is_due(const std::string& key);

 private:
  std::mutex mutex_;
  std::map<std::string, std::chrono::steady_clock::time_point> asked_;
};

// Where an errand can be done.
struct Post {
  std::string space;
  std::vector<Disk> disks;  // a work disk comes last
  std::string node;         // any, if empty
};

// The server mounts no volume. A porter is a pod of Tenure's image that does, and that stays for a
// few minutes after its last errand. Any thread may use this.
class Porters {
 public:
  Porters(const Client& client, const Settings& settings, const Doors& doors,
          const Namespaces& namespaces)
      : client_(client), settings_(settings), doors_(doors), namespaces_(namespaces) {}

  void note(const Pod& pod);
  void forget(const std::string& uid);

  struct Line {
    Fd socket;
    std::string node;
  };

  // Sends an errand, and gives the line on which its answers come. It starts a porter if there is
  // none, and does not wait for it: until that answers, this is `Fault::unavailable`, with why.
  Result<Line> send(const Post& post, FileErrand errand);

  // Deletes those that mount this disk, and those that have ended.
  Result<> dismiss(const std::string& disk = {});

 private:
  Result<Pod> running_at(const Post& post);
  [[nodiscard]] Object pod_for(const Post& post, const std::string& name) const;

  const Client& client_;
  const Settings& settings_;
  const Doors& doors_;
  const Namespaces& namespaces_;
  Pacer pacer_;
  std::mutex mutex_;
  std::map<std::string, Pod> pods_;  // by uid
};

Result<std::string> hear_porter(int line);

}  // namespace tenure::backends::kubernetes
