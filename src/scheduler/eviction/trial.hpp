#pragma once

// A set of victims under trial for one claimant. It changes nothing in the scheduler.

#include <deque>
#include <functional>
#include <span>

#include "scheduler/eviction/rights.hpp"

namespace tenure::scheduler {

struct Candidate {
  const Work* work = nullptr;
  Cause cause = Cause::reclaim;
  double cost = 0;   // of evicting it
  double price = 0;  // what a search takes that cost to be
  bool taken = false;
};

class Trial {
 public:
  // Without `waits_for_pace`, it keeps off nodes where others' victims still await their notice.
  Trial(const State& state, const Verdict& verdict, const Rights& rights, bool waits_for_pace);

  // Candidates are found only as they are asked for, since most nodes never matter.
  bool has_more_candidates_than(std::size_t count);
  std::vector<Candidate*> cheapest_first();  // all of them
  void set_prices(std::function<double(const Candidate&)> price_of);
  [[nodiscard]] std::span<Candidate* const> taken() const { return taken_; }
  [[nodiscard]] std::span<const int> nodes() const { return nodes_; }  // that evictions may help on
  // Those on `node` that are not taken.
  void candidates_on(int node, std::vector<Candidate*>& found);

  void take(Candidate& candidate);
  void put_back(Candidate& candidate);
  void put_all_back();

  [[nodiscard]] Room room_on(int node) const;
  int workers_on(int node);
  bool has_room();

  // Whether what is taken from this candidate's group and queue leaves them their Min and deserved.
  [[nodiscard]] bool keeps_floors(const Candidate& candidate) const {
    return keeps_floors(candidate, taken_);
  }
  [[nodiscard]] bool keeps_floors() const;

  enum class Terms : std::uint8_t { impossible, borrowing, guaranteed };
  // On what terms the claimant could run once those taken have had notice.
  [[nodiscard]] Terms terms() const;
  // Whether some victim would be evicted only to start again at once where it is.
  bool evicts_in_vain();

  [[nodiscard]] Time now() const { return state_.now; }
  [[nodiscard]] const Search& search() const { return verdict_.search; }
  [[nodiscard]] const Fleet& fleet() const { return pool_.fleet; }
  [[nodiscard]] const Resources& charge() const { return verdict_.bid->charge; }

 private:
  static constexpr int unusable = -1;

  void look_at(int node);
  [[nodiscard]] bool keeps_floors(const Candidate& candidate,
                                  std::span<Candidate* const> beside) const;
  void mark_stale(const Candidate& candidate);
  [[nodiscard]] Books books_after() const;

  const State& state_;
  const PoolState& pool_;
  const Verdict& verdict_;
  const Rights& rights_;

  std::function<double(const Candidate&)> price_of_ = &Candidate::cost;
  std::deque<Candidate> candidates_;
  std::vector<bool> looked_at_;    // by node
  std::vector<int> candidate_of_;  // by work
  std::vector<Candidate*> taken_;
  std::vector<int> nodes_;
  std::vector<int> workers_on_;  // by node
  std::vector<bool> is_stale_;
  std::vector<int> stale_;
  int workers_ = 0;
};

}  // namespace tenure::scheduler
