#include "scheduler/rules/contest.hpp"

#include <algorithm>

#include "scheduler/eviction/rights.hpp"
#include "scheduler/rules/lanes.hpp"

namespace tenure::scheduler {
namespace {

class Contest {
 public:
  Contest(State& state, PoolState& pool, Standing standing, std::vector<Contender> contenders)
      : state_(state), pool_(pool), standing_(standing), contenders_(std::move(contenders)) {}

  bool run() {
    bool served = false;
    while (Contender* contender = best()) {
      Listing& listing = listing_of(*contender, contender->listings[contender->front]);
      const auto holders_before = holders();
      const std::size_t claims_before = pool_.claims.size();
      if (!still_contends(listing)) {
        purge(*contender);
      } else if (!serve(state_, pool_, judge(state_, first_in(listing), listing.bid.option))) {
        contender->listings.erase(contender->listings.begin() + std::ptrdiff_t(contender->front));
      } else if (holders() != holders_before ||
                 (pool_.claims.size() != claims_before && standing_ != Standing::within_min)) {
        return true;
      } else {
        served = true;
      }
      find_front(*contender);
    }
    return served;
  }

 private:
  [[nodiscard]] Listing& listing_of(const Contender& contender, int index) const {
    return pool_.backlogs[contender.group].listings[index];
  }

  [[nodiscard]] std::array<int, 3> holders() const {
    return {pool_.holds.reservation, pool_.holds.own_group, pool_.holds.borrowers};
  }

  bool still_contends(Listing& listing) {
    if (listing.first.work == none) return false;
    const Verdict verdict = appraise(state_, first_in(listing), listing.bid);
    if (verdict.standing != standing_ || !is_promising(state_, verdict)) return false;
    const Line& line = state_.lines[listing.line];
    return !barred(state_, line, line.options[listing.bid.option]);
  }

  // What has stopped one listing has likely stopped many of its group's.
  void purge(Contender& contender) {
    std::erase_if(contender.listings,
                  [&](int index) { return !still_contends(listing_of(contender, index)); });
  }

  // Drops the groups that no longer compete, until the one with most waiting does.
  int longest_backlog() {
    while (true) {
      std::erase_if(contenders_, [](const Contender& each) { return each.listings.empty(); });
      if (contenders_.size() <= 1 || standing_ != Standing::borrowing) return 0;
      const auto backlog = [&](const Contender& each) { return backlog_of(pool_, each.group); };
      Contender& longest = *std::ranges::max_element(contenders_, {}, backlog);
      if (still_contends(listing_of(longest, longest.listings[longest.front])))
        return backlog(longest);
      purge(longest);
      find_front(longest);
    }
  }

  [[nodiscard]] bool is_min_contested(const Contender& contender) const {
    const auto is_short = [&](int index) { return listing_of(contender, index).bid.ask.is_short; };
    if (standing_ != Standing::within_min || std::ranges::none_of(contender.listings, is_short))
      return false;
    Resources wanted;
    for (const int index : contender.listings) {
      const Listing& listing = listing_of(contender, index);
      wanted += listing.bid.charge * state_.lines[listing.line].waiting;
    }
    return !pool_.books[contender.group].within_min(wanted);
  }

  void find_front(Contender& contender) {
    std::erase_if(contender.listings,
                  [&](int index) { return listing_of(contender, index).first.work == none; });
    const bool min_contested = is_min_contested(contender);
    for (std::size_t i = 0; i < contender.listings.size(); ++i) {
      const Listing& listing = listing_of(contender, contender.listings[i]);
      const Precedence precedence =
          precedence_of(state_, listing.bid, listing.first.arrival, min_contested);
      if (i == 0 || precedence < contender.precedence) {
        contender.front = i;
        contender.precedence = precedence;
      }
    }
  }

  Contender* best() {
    // Best matches come and go with free nodes.
    if (const auto version = pool_.fleet.free_shapes_version(); version != matched_at_) {
      matched_at_ = version;
      for (Contender& contender : contenders_) find_front(contender);
    }
    const int longest = longest_backlog();
    Contender* best = nullptr;
    Precedence first;
    for (Contender& each : contenders_) {
      const Precedence precedence =
          between_groups(state_, pool_, each.group, standing_, each.precedence, longest);
      if (best == nullptr || precedence < first)
        std::tie(best, first) = std::pair(&each, precedence);
    }
    return best;
  }

  State& state_;
  PoolState& pool_;
  Standing standing_;
  std::vector<Contender> contenders_;
  std::int64_t matched_at_ = -1;
};

}  // namespace

bool is_promising(const State& state, const Verdict& verdict) {
  return !verdict.hold || useful_rights(state, verdict);
}

bool hold_contest(State& state, PoolState& pool, Standing standing,
                  std::vector<Contender> contenders) {
  return Contest(state, pool, standing, std::move(contenders)).run();
}

}  // namespace tenure::scheduler
