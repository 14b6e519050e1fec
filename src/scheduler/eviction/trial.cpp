#include "scheduler/eviction/trial.hpp"

#include <algorithm>

#include "scheduler/budgets/backing.hpp"

namespace tenure::scheduler {

Trial::Trial(const State& state, const Verdict& verdict, const Rights& rights, bool waits_for_pace)
    : state_(state),
      pool_(state.pools[verdict.bid->ask.pool]),
      verdict_(verdict),
      rights_(rights),
      looked_at_(fleet().size()),
      candidate_of_(state.works.size(), none),
      workers_on_(fleet().size(), unusable),
      is_stale_(fleet().size()) {
  for (int node = 0; node < fleet().size(); ++node) {
    if (!fleet().bare_outline(node).may_fit(*search().need) || !search().may_use(fleet(), node))
      continue;
    const Fleet::Host& host = fleet()[node];
    if (host.has_doomed && !waits_for_pace) continue;
    nodes_.push_back(node);
    const bool may_have_room = host.in_flux || fleet().open_outline(node).may_fit(*search().need);
    workers_ += workers_on_[node] = may_have_room ? search().workers_in(host.future) : 0;
  }
}

void Trial::look_at(int node) {
  // Elsewhere, victims are of use only for their commons, loans or Min.
  const bool usable = workers_on_[node] != unusable;
  if (looked_at_[node] || (!usable && verdict_.funding == Books::Funding::found)) return;
  looked_at_[node] = true;
  for (const Resident& resident : fleet()[node].residents) {
    if (!resident.tenancy.yields || candidate_of_[resident.work] != none) continue;
    const Work& work = state_.works[resident.work];
    const std::optional<Cause> cause = may_evict(state_, rights_, work);
    if (!cause || (!usable && cause == Cause::spot)) continue;
    const auto starts_since = static_cast<double>(state_.sequence - work.progress.start_order + 1);
    const double cost =
        resident.tenancy.yields->cost(state_.now, starts_since / (starts_since + 1e6));
    Candidate candidate{.work = &work, .cause = *cause, .cost = cost};
    // It would be within Min as well, and only go on to reclaim what could be reclaimed now.
    if (rights_.reclaim && work.progress.guaranteed) candidate.cost *= Loss::far_more;
    if (!keeps_floors(candidate, {})) continue;
    candidate.price = price_of_(candidate);
    candidate_of_[resident.work] = static_cast<int>(candidates_.size());
    candidates_.push_back(candidate);
  }
}

bool Trial::has_more_candidates_than(std::size_t count) {
  for (int node = 0; node < fleet().size() && candidates_.size() <= count; ++node) look_at(node);
  return candidates_.size() > count;
}

std::vector<Candidate*> Trial::cheapest_first() {
  for (int node = 0; node < fleet().size(); ++node) look_at(node);
  std::vector<Candidate*> candidates;
  for (Candidate& each : candidates_) candidates.push_back(&each);
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  return candidates;
}

void Trial::set_prices(std::function<double(const Candidate&)> price_of) {
  price_of_ = std::move(price_of);
  for (Candidate& each : candidates_) each.price = price_of_(each);
}

void Trial::candidates_on(int node, std::vector<Candidate*>& found) {
  look_at(node);
  found.clear();
  for (const Resident& resident : fleet()[node].residents) {
    const int index = candidate_of_[resident.work];
    if (index == none || candidates_[index].taken) continue;
    if (found.empty() || found.back() != &candidates_[index]) found.push_back(&candidates_[index]);
  }
}

void Trial::take(Candidate& candidate) {
  candidate.taken = true;
  taken_.push_back(&candidate);
  mark_stale(candidate);
}

void Trial::put_back(Candidate& candidate) {
  candidate.taken = false;
  std::erase(taken_, &candidate);
  mark_stale(candidate);
}

void Trial::put_all_back() {
  while (!taken_.empty()) put_back(*taken_.back());
}

void Trial::mark_stale(const Candidate& candidate) {
  for (const Berth& berth : candidate.work->berths) {
    if (is_stale_[berth.node] || workers_on_[berth.node] == unusable) continue;
    is_stale_[berth.node] = true;
    stale_.push_back(berth.node);
  }
}

Room Trial::room_on(int node) const {
  return fleet().future_without(node, [&](const Resident& resident) {
    const int index = candidate_of_[resident.work];
    return index != none && candidates_[index].taken;
  });
}

int Trial::workers_on(int node) {
  if (is_stale_[node]) {
    is_stale_[node] = false;
    const int workers = search().workers_in(room_on(node));
    workers_ += workers - std::exchange(workers_on_[node], workers);
  }
  return workers_on_[node];
}

bool Trial::has_room() {
  for (const int node : stale_) workers_on(node);
  stale_.clear();
  return workers_ >= search().workers;
}

bool Trial::keeps_floors(const Candidate& candidate, std::span<Candidate* const> beside) const {
  const Work& victim = *candidate.work;
  if (candidate.cause == Cause::spot) return true;
  const Account& account = pool_.books[victim.account];
  const int queue = state_.ask_of(victim).queue;
  Resources from_group = account.counted(victim.charge);
  Resources largest = from_group;
  MilliGpu from_queue = victim.charge.gpus;
  for (const Candidate* other : beside) {
    if (other == &candidate) continue;
    const Work& work = *other->work;
    if (work.account == victim.account) {
      from_group += account.counted(work.charge);
      largest = most(largest, account.counted(work.charge));
    }
    if (other->cause == Cause::priority && state_.ask_of(work).queue == queue) {
      from_queue += work.charge.gpus;
    }
  }
  if (candidate.cause == Cause::priority && victim.charge.gpus &&
      state_.queues[queue].gpus - from_queue < state_.site().queues[queue].deserved) {
    return false;
  }
  if (!respects_min(rights_, victim, candidate.cause) || !largest.any()) return true;
  // The largest goes last, and the group must still be above its Min before that one does.
  const Resources others = pool_.tabs[victim.account].doomed + from_group - largest;
  return least(excess(account.use - others, account.min), largest).any();
}

bool Trial::keeps_floors() const {
  return std::ranges::all_of(taken_, [&](const Candidate* each) { return keeps_floors(*each); });
}

Books Trial::books_after() const {
  Books books = pool_.books;
  for (const Candidate* candidate : taken_) {
    if (candidate->cause != Cause::spot) unbook_on_trial(books, *candidate->work);
  }
  return books;
}

Trial::Terms Trial::terms() const {
  if (rights_.reclaim) return Terms::guaranteed;
  const Books books = books_after();
  const Account& account = books[rights_.account];
  if (account.within_min(charge())) return Terms::guaranteed;
  if (const Resources given_up = pool_.books[rights_.account].guaranteed - account.guaranteed;
      std::ranges::any_of(taken_, [](auto* each) { return each->work->progress.guaranteed; })) {
    return account.counted(charge()).fits_in(given_up) ? Terms::guaranteed : Terms::impossible;
  }
  const bool funded = books.funding(rights_.account, charge(), verdict_.bid->ask.takes_loans) ==
                      Books::Funding::found;
  return funded ? Terms::borrowing : Terms::impossible;
}

bool Trial::evicts_in_vain() {
  if (rights_.reclaim) return false;
  std::vector<const Work*> undisturbed;
  for (Candidate* candidate : std::vector(taken_)) {
    put_back(*candidate);
    if (has_room() && candidate->cause == Cause::priority) undisturbed.push_back(candidate->work);
    take(*candidate);
  }
  if (undisturbed.empty()) return false;
  Books books = books_after();
  books.book_on_trial(rights_.account, charge());
  return std::ranges::any_of(undisturbed, [&](const Work* victim) {
    return books[victim->account].within_min(victim->charge) ||
           books.funding(victim->account, victim->charge, !victim->is_protected()) ==
               Books::Funding::found;
  });
}

}  // namespace tenure::scheduler
