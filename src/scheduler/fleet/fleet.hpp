#pragma once

// A pool's nodes and who is on them. Free room is always worked out from the residents.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/fleet/loss.hpp"
#include "scheduler/fleet/room.hpp"
#include "scheduler/records.hpp"
#include "scheduler/site.hpp"

namespace tenure::scheduler {

enum class Stay : std::uint8_t {
  running,
  doomed,   // chosen as a victim, and not yet given notice
  leaving,  // under notice
  held,     // room kept for a claimant
};

// What all of a workload's workers have in common, and may change while they stay.
struct Tenancy {
  Stay stay = Stay::running;
  int claimant = none;  // whom it leaves for
  bool on_loan = false;
  std::optional<Loss> yields;  // if there could be work with the right to evict it
  Time ends = Time::max();     // by its time limit
};

struct Resident {
  int work = none;
  Tenancy tenancy;
  Footprint footprint;

  [[nodiscard]] bool departing() const {
    return tenancy.stay == Stay::doomed || tenancy.stay == Stay::leaving;
  }
};

// Enough of a room to pass over most nodes without looking at them.
struct Outline {
  std::int16_t widest = 0;  // the most that is free on one card
  std::int16_t empty_cards = 0;
  int empty_shape = none;  // the node's shape, when nothing is on it
  // One bit for each group with room on a part-used card. Far-apart groups share a bit.
  std::uint64_t sharers = 0;

  static std::uint64_t bit_of(int group) { return std::uint64_t{1} << (group % 64); }

  [[nodiscard]] bool may_fit(const Need& need) const {
    return widest >= need.share &&
           (empty_cards >= need.cards || (need.cards == 1 && (sharers & bit_of(need.group)) != 0));
  }
};

class Fleet {
 public:
  struct Host {
    Condition condition;
    bool in_service = true;  // it takes new work
    bool alive = true;       // it counts as capacity
    bool reserved = false;
    bool in_flux = false;  // someone departs from it, or claims it
    bool has_doomed = false;
    int shape = none;                // in `shapes()`, while in service
    std::optional<Loss> least_loss;  // of those who yield and are still to be chosen
    Room built;                      // as the site describes it
    Room whole;                      // empty, less the cards that are out of service
    Room future;                     // once all who depart have gone and all claimants have started
    Room open;                       // for a start: free both now and in the future
    std::vector<Resident> residents;
  };

  // Nodes that are alike when empty.
  struct Shape {
    Room room;
    int nodes = 0;
    int with_all_gpus_free = 0;
  };

  explicit Fleet(const Pool& pool);

  [[nodiscard]] int size() const { return static_cast<int>(hosts_.size()); }
  [[nodiscard]] const Host& operator[](int node) const { return hosts_[node]; }
  [[nodiscard]] bool groups_share_cards() const { return groups_share_cards_; }
  [[nodiscard]] std::span<const Device> devices() const { return devices_; }
  [[nodiscard]] std::span<const Shape> shapes() const { return shapes_; }
  [[nodiscard]] std::span<const Shape> shapes_as_built() const { return shapes_as_built_; }
  [[nodiscard]] Resources capacity() const { return capacity_; }  // of what is alive

  [[nodiscard]] Outline open_outline(int node) const { return open_[node]; }
  // Of the room there would be if all who yield or depart were gone.
  [[nodiscard]] Outline bare_outline(int node) const { return bare_[node]; }

  // A node's room once those who depart, and those for whom `goes` holds, have gone.
  template <class Goes>
  [[nodiscard]] Room future_without(int node, Goes goes) const {
    Room room = hosts_[node].whole;
    for (const Resident& resident : hosts_[node].residents) {
      if (!resident.departing() && !goes(resident)) resident.footprint.occupy(room);
    }
    return room;
  }
  // The room in which `claimant` may start now. Its own hold is free to it, and so is what later
  // claimants wait for but will get back.
  [[nodiscard]] Room open_to(int node, int claimant) const;

  void add(int work, std::span<const Berth> berths, const Footprint& each, const Tenancy& tenancy);
  void update(int work, std::span<const Berth> berths, const Tenancy& tenancy);
  void remove(int work, std::span<const Berth> berths);

  void reserve(std::span<const int> nodes);  // in place of those reserved before
  [[nodiscard]] std::span<const int> reserved() const { return reserved_; }

  // Takes effect at the next `inspect`.
  void set_condition(int node, Condition condition);
  // Works out which nodes and cards are in service. Returns when that will next change by itself.
  std::optional<Time> inspect(Time now);
  // Whether work that ends at `ends` would run into the node's maintenance.
  [[nodiscard]] bool closes_before(int node, Time ends) const;

  // Counts the times that room may have grown, so that a failed search need not be repeated.
  [[nodiscard]] std::int64_t loosenings() const { return forgotten_ + std::ssize(loosened_); }
  // The nodes concerned since that count was `since`. Empty if that is too long ago.
  [[nodiscard]] std::optional<std::span<const int>> loosened_since(std::int64_t since) const {
    if (since < forgotten_) return std::nullopt;
    return std::span(loosened_).subspan(since - forgotten_);
  }
  // Changes whenever a shape gains its first node with all GPUs free, or loses its last.
  [[nodiscard]] std::int64_t free_shapes_version() const { return free_shapes_version_; }

 private:
  [[nodiscard]] Outline outline_of(const Room& room) const;
  void refresh(int node);
  void count_if_free(int node, int sign);
  void loosen(int node);

  bool groups_share_cards_;
  std::vector<Device> devices_;
  std::vector<Host> hosts_;
  std::vector<Outline> open_;
  std::vector<Outline> bare_;
  std::vector<Shape> shapes_;
  std::vector<Shape> shapes_as_built_;
  std::vector<int> reserved_;
  Resources capacity_;
  std::vector<int> loosened_;
  std::int64_t forgotten_ = 0;
  std::int64_t free_shapes_version_ = 0;
};

}  // namespace tenure::scheduler
