#pragma once

#include "backends/kubernetes/configs/manifest.hpp"
#include "backends/kubernetes/volumes.hpp"

namespace tenure::backends::kubernetes {

// Keeps the objects of deployments in the cluster. Tenure may not list Secrets, so a ledger in the
// data folder has each object, from before it is made until after it is deleted.
class Deployments {
 public:
  Deployments(const Client& client, const Settings& settings, Namespaces& namespaces,
              Volumes& volumes, fs::path ledger);

  // For any thread.
  [[nodiscard]] Result<> try_out(const Deployed& deployment);
  [[nodiscard]] std::optional<std::string> trouble_of(std::int64_t deployment) const;
  // Says which revision the pod's deployment has, and whether it is of that.
  void date(DeployedPod& pod) const;

  // For one thread. False if it should be called again soon.
  bool keep(const std::vector<Deployed>& deployments);

 private:
  struct Entry {
    std::int64_t deployment = 0;
    std::string digest;
  };
  BOOST_DESCRIBE_CLASS(Entry, (), (deployment, digest), (), ())

  struct Revision {
    std::string name;
    std::set<std::string> patterns;
  };

  void note_revision(const Deployed& deployment, const std::vector<Item>& items);
  Result<std::vector<Item>> items_of(const Deployed& deployment);
  Result<> keep_one(const Deployed& deployment, std::set<std::string>& kept);
  Result<> keep_item(const Item& item, const std::string& path, std::int64_t deployment);
  Result<> save() const;

  const Client& client_;
  const Settings& settings_;
  Namespaces& namespaces_;
  Volumes& volumes_;
  const fs::path file_;
  bool has_read_file_ = false;
  std::map<std::string, Entry> ledger_;  // by path
  std::map<std::string, Time> checked_;  // likewise
  mutable std::mutex mutex_;
  std::map<std::int64_t, std::string> troubles_;
  std::map<std::int64_t, Revision> revisions_;
};

}  // namespace tenure::backends::kubernetes
