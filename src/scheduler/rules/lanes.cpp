#include "scheduler/rules/lanes.hpp"

#include <algorithm>

#include "scheduler/eviction/claims.hpp"
#include "scheduler/fleet/placement.hpp"
#include "scheduler/lifecycle.hpp"
#include "scheduler/rules/order.hpp"

namespace tenure::scheduler {
namespace {

bool is_promising(State& state, const Verdict& verdict) {
  return !verdict.hold || useful_rights(state, verdict);
}

// The entries of one group that might start.
struct Contender {
  int group = none;
  std::vector<Entry> entries;
  std::size_t front = 0;
  Precedence precedence;  // of the front
};

// Serves the work of one standing, best first, for as long as any of it starts.
class Contest {
 public:
  Contest(State& state, PoolState& pool, Standing standing, std::vector<Contender> contenders)
      : state_(state), pool_(pool), standing_(standing), contenders_(std::move(contenders)) {}

  bool run() {
    bool served = false;
    while (Contender* contender = best()) {
      const Entry entry = contender->entries[contender->front];
      const Verdict verdict = judge(state_, first_in(state_, entry.line), entry.option);
      const auto holders_before = holders();
      const std::size_t claims_before = pool_.claims.size();
      if (verdict.standing != standing_ || !is_promising(state_, verdict)) {
        // What has stopped this one has likely stopped many of its group's.
        std::erase_if(contender->entries, [&](const Entry& other) { return !belongs(other); });
      } else if (!serve(state_, pool_, verdict)) {
        contender->entries.erase(contender->entries.begin() + std::ptrdiff_t(contender->front));
      } else if (holders() != holders_before ||
                 (pool_.claims.size() != claims_before && standing_ != Standing::within_min)) {
        return true;  // those who were passed over may now go first
      } else {
        served = true;
      }
      find_front(*contender);
    }
    return served;
  }

 private:
  [[nodiscard]] std::array<int, 3> holders() const {
    return {pool_.holds.reservation, pool_.holds.own_group, pool_.holds.borrowers};
  }

  bool belongs(const Entry& entry) {
    const Verdict verdict = judge(state_, first_in(state_, entry.line), entry.option);
    return verdict.standing == standing_ && is_promising(state_, verdict);
  }

  [[nodiscard]] bool is_min_contested(const Contender& contender) const {
    if (standing_ != Standing::within_min) return false;
    Resources wanted;
    for (const Entry& entry : contender.entries) {
      const Line& line = state_.lines[entry.line];
      wanted += line.options[entry.option].charge * line.waiting;
    }
    return !pool_.books[contender.group].within_min(wanted);
  }

  void find_front(Contender& contender) {
    std::erase_if(contender.entries,
                  [&](const Entry& entry) { return state_.lines[entry.line].first.work == none; });
    const bool min_contested = is_min_contested(contender);
    for (std::size_t i = 0; i < contender.entries.size(); ++i) {
      const Entry& entry = contender.entries[i];
      const Precedence precedence =
          precedence_of(state_, entry, state_.lines[entry.line].first.arrival, min_contested);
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
    std::erase_if(contenders_, [](const Contender& each) { return each.entries.empty(); });
    if (contenders_.size() <= 1) return contenders_.empty() ? nullptr : contenders_.data();
    int longest_backlog = 0;
    for (const Contender& each : contenders_) {
      longest_backlog = std::max(longest_backlog, backlog_of(pool_, each.group));
    }
    Contender* best = nullptr;
    Precedence first;
    for (Contender& each : contenders_) {
      const bool ranked = standing_ == Standing::borrowing;
      const Precedence precedence = each.precedence.between_groups(
          ranked ? score_of(state_, pool_, each.group, longest_backlog) : 0);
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

// By standing.
std::array<std::vector<Contender>, 3> gather(State& state, const PoolState& pool) {
  std::array<std::vector<Contender>, 3> gathered;
  for (int group = 0; group < std::ssize(pool.backlogs); ++group) {
    for (const int line : pool.backlogs[group].lines) {
      if (state.lines[line].first.work == none) continue;
      for (int option = 0; option < std::ssize(state.lines[line].options); ++option) {
        const Verdict verdict = judge(state, first_in(state, line), option);
        if (!is_promising(state, verdict)) continue;
        std::vector<Contender>& contenders = gathered[std::to_underlying(verdict.standing)];
        if (contenders.empty() || contenders.back().group != group) contenders.push_back({group});
        contenders.back().entries.push_back({line, option});
      }
    }
  }
  return gathered;
}

// The holder of the reservation goes ahead of all others of its standing.
bool serve_reservation(State& state, PoolState& pool, Standing standing) {
  if (pool.holds.reservation == none) return false;
  const Verdict verdict = judge(state, applicant_of(state.works[pool.holds.reservation]));
  return verdict.standing == standing && serve(state, pool, verdict);
}

}  // namespace

bool serve(State& state, PoolState& pool, const Verdict& verdict) {
  if (!verdict.hold) {
    const Option& option = state.lines[verdict.applicant.line].options[verdict.option];
    auto berths = place(pool.mix, verdict.search, open_vacancies(pool.fleet, verdict.search));
    start(state, state.works[verdict.applicant.ticket.work],
          {std::move(berths).value(), option.charge, verdict.account,
           verdict.standing == Standing::within_min});
  } else if (auto plan = plan_eviction(state, verdict)) {
    claim(state, verdict, *std::move(plan));
  } else {
    return false;
  }
  settle(state, pool);
  return true;
}

bool serve(State& state, PoolState& pool, const Applicant& applicant) {
  const Verdict closest = judge(state, applicant);
  if (serve(state, pool, closest)) return true;
  for (int option = closest.option + 1; option < std::ssize(state.lines[applicant.line].options);
       ++option) {
    if (serve(state, pool, judge(state, applicant, option))) return true;
  }
  return false;
}

bool serve_express_lane(State& state, PoolState& pool) {
  pool.head = {};
  bool served = false;
  for (auto next = pool.express.begin();
       next != pool.express.end() && pool.head.within_min == none;) {
    const Ranked entry = *next;
    const Applicant applicant = applicant_of(state.works[entry.second]);
    if (serve(state, pool, applicant)) {
      served = true;
    } else if (const Verdict verdict = judge(state, applicant);
               verdict.hold->rule == Rule::room && !waits_for_maintenance(state, verdict)) {
      const bool within_min = verdict.standing == Standing::within_min;
      (within_min ? pool.head.within_min : pool.head.borrowing) = entry.second;
    }
    next = pool.express.upper_bound(entry);
  }
  return served;
}

bool serve_standard_lane(State& state, PoolState& pool) {
  auto gathered = gather(state, pool);
  for (const Standing standing : {Standing::within_min, Standing::borrowing, Standing::spot}) {
    if (serve_reservation(state, pool, standing)) return true;
    std::vector<Contender>& contenders = gathered[std::to_underlying(standing)];
    if (contenders.empty()) continue;
    // Once work has taken the Min, some of what was within it is borrowing: all is judged again.
    if (Contest(state, pool, standing, std::move(contenders)).run()) return true;
  }
  return false;
}

}  // namespace tenure::scheduler
