#pragma once

#include "backends/kubernetes/porters.hpp"

namespace tenure::backends::kubernetes {

// A disk's *home* is the PersistentVolumeClaim that was provisioned for it: in Tenure's namespace,
// or in its project's if it is on one node. A claim serves one namespace, so each other one that
// mounts it gets a *twin*: a claim on a `Retain` PersistentVolume over the same export.
//
// Any thread may use this. Nothing here waits: `Fault::unavailable` says what is not there yet.
class Volumes {
 public:
  Volumes(const Client& client, const Settings& settings, Namespaces& namespaces, Porters& porters)
      : client_(client), settings_(settings), namespaces_(namespaces), porters_(porters) {}

  void note_claim(const std::string& uid, const Json& object);
  void forget_claim(const std::string& uid);

  // Lets a pod in `space` mount the disk. One that is on one node, and is new, is made on `node`.
  Result<> provide(const Disk& disk, const std::string& space, const std::string& node);

  // As `Porters::send`, at the home of these disks, which are made if need be.
  Result<Fd> send(const std::vector<Disk>& disks, FileErrand errand);

  // Deletes its claims and volumes, but not the files of a lane that is a folder.
  Result<> remove(const Disk& disk);
  // Deletes the twins' volumes that deleted namespaces have left.
  Result<> prune() const;

  [[nodiscard]] bool exists(const Disk& disk) const { return home_of(disk).has_value(); }
  [[nodiscard]] std::optional<std::string> node_of(const std::string& disk) const;
  [[nodiscard]] bool has_home_in(const std::string& space) const;

 private:
  struct Claim {
    std::string space;
    std::string disk;
    bool is_home = false;
    std::string volume;   // once it is bound
    std::string made_on;  // the node of the porter that prepared it
    Bytes size;
  };

  [[nodiscard]] std::optional<Claim> find(const std::function<bool(const Claim&)>& wanted) const;
  [[nodiscard]] std::optional<Claim> home_of(const Disk& disk) const;
  Result<Claim> prepared(const Disk& disk, const std::string& node);
  Result<> make_home(const Disk& disk);
  Result<> make_pair(const Disk& disk, const std::string& space, bool is_home, Object source) const;
  [[nodiscard]] Object claim_for(const Disk& disk, const std::string& space, bool is_home) const;

  const Client& client_;
  const Settings& settings_;
  Namespaces& namespaces_;
  Porters& porters_;
  Pacer pacer_;
  mutable std::mutex mutex_;
  std::map<std::string, Claim> claims_;  // by uid
};

}  // namespace tenure::backends::kubernetes
