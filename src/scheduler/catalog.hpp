#pragma once

// A site with its names indexed.

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scheduler/fleet/room.hpp"
#include "scheduler/request.hpp"
#include "scheduler/site.hpp"

namespace tenure::scheduler {

class Catalog {
 public:
  // Where a request belongs.
  struct Address {
    int pool = none;
    int group = none;
    int project = none;
    int queue = none;
  };
  struct Location {
    int pool = none;
    int node = none;
  };

  explicit Catalog(Site described);

  // These name the nearest known thing when they fail.
  [[nodiscard]] Result<Address> address(const Request& request) const;
  [[nodiscard]] Result<int> pool(std::string_view name) const;
  [[nodiscard]] Result<int> group(std::string_view name) const;
  [[nodiscard]] Result<Location> node(std::string_view name) const;

  // Fills in what a request leaves out, and refuses a time limit or grace that is too long.
  [[nodiscard]] Result<Request> complete(Request request) const;

  // A project, then its ancestors. Empty for `none`.
  [[nodiscard]] std::vector<int> lineage(int project) const;
  [[nodiscard]] int plan_of(int project) const { return plans_[project]; }
  [[nodiscard]] bool binds(int plan, int queue) const;
  [[nodiscard]] bool is_bound(int queue) const;
  [[nodiscard]] bool admits(int pool, int group) const;

  Site site;  // with the default queue listed
  std::vector<int> preemptible_queues;

 private:
  using Index = std::unordered_map<std::string, int>;

  Index pools_;
  Index queues_;
  Index groups_;
  Index projects_;
  std::unordered_map<std::string, Location> nodes_;
  std::vector<int> parents_;  // by project
  std::vector<int> plans_;
};

}  // namespace tenure::scheduler
