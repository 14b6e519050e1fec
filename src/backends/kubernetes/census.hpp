#pragma once

#include <mutex>

#include "backends/kubernetes/pods.hpp"
#include "backends/kubernetes/survey.hpp"
#include "backends/local/system.hpp"

namespace tenure::backends::kubernetes {

// What the cluster has to offer. It is kept in a file too, so that cards keep their indexes, and a
// server that starts while the API server is away still knows its nodes. Any thread may use it.
class Census {
 public:
  using BusyCards = std::map<std::string, std::set<int>>;  // by node

  Census(const Settings& settings, fs::path file);

  // What is gone is given as nothing. Pods and claims are only those that are not Tenure's.
  void note_node(const std::string& uid, std::optional<Node> node);
  void note_slice(const std::string& uid, std::optional<Slice> slice);
  void note_pod(const std::string& uid, const Pod* pod);
  void note_claim(const std::string& uid, const DeviceClaim* claim);
  // For every pod, Tenure's too. `node` is empty unless it takes up a place on one.
  void note_place(const std::string& uid, const std::string& node);
  void note_version(const std::string& version);

  // Takes in what has been noted. True if that changed the inventory.
  bool update(const std::function<BusyCards()>& busy);
  // Reads the file again, which another server may have written. False if there is none.
  bool recall();
  [[nodiscard]] Result<> save() const;

  [[nodiscard]] std::shared_ptr<const Inventory> inventory() const;
  [[nodiscard]] std::string version() const;
  [[nodiscard]] std::optional<Host> host(const std::string& node) const;

 private:
  struct Tenancy {
    std::string node;
    Resources demand;

    friend bool operator==(const Tenancy&, const Tenancy&) = default;
  };

  struct Places {
    std::int64_t taken = 0;
    std::int64_t most = 0;

    [[nodiscard]] bool are_all_taken() const { return most > 0 && taken >= most; }
  };

  template <class Fact>
  void note(std::map<std::string, Fact>& facts, const std::string& uid, std::optional<Fact> fact);
  [[nodiscard]] std::map<std::string, Host> surveyed(BusyCards busy) const;
  bool publish();

  const Settings& settings_;
  const fs::path file_;
  mutable std::mutex mutex_;
  std::map<std::string, Node> nodes_;
  std::map<std::string, Slice> slices_;
  std::map<std::string, Tenancy> pods_;
  std::map<std::string, std::vector<std::string>> claims_;
  std::map<std::string, std::string> placed_;  // each pod's node
  std::map<std::string, Places> places_;       // by node
  std::string version_;
  bool is_stale_ = true;
  std::map<std::string, Host> hosts_;
  std::shared_ptr<const Inventory> inventory_ = std::make_shared<Inventory>();
};

}  // namespace tenure::backends::kubernetes
