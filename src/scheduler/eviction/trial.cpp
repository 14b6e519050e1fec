#include "scheduler/eviction/trial.hpp"

#include <algorithm>

#include "scheduler/budgets/backing.hpp"

namespace tenure::scheduler {
namespace {

// The work that would be lost, scaled so that any Spot goes before any work in a victim queue, and
// that before all else.
double cost_of(const State& state, const Work& victim, Cause cause) {
  constexpr double scale = 1e24;
  constexpr double cpus_per_gpu = 1000;  // so that they only tell apart work without GPUs
  const double size = static_cast<double>(victim.charge.gpus.value) +
                      static_cast<double>(victim.charge.cpus.value + 1) / cpus_per_gpu;
  // Starts within one second are told apart by their order.
  const auto starts_since = static_cast<double>(state.sequence - victim.progress.start_order + 1);
  const double run = static_cast<double>((state.now - victim.progress.started).count()) +
                     starts_since / (starts_since + 1e6);
  if (cause == Cause::spot) return size * run;
  const bool in_victim_queue =
      state.site().queues[state.ask_of(victim).queue].deserved == MilliGpu{};
  return size * run * (in_victim_queue ? scale : scale * scale);
}

}  // namespace

Trial::Trial(const State& state, const Verdict& verdict, const Rights& rights, bool waits_for_pace)
    : state_(state),
      pool_(state.pools[verdict.bid->ask.pool]),
      verdict_(verdict),
      rights_(rights),
      candidate_of_(state.works.size(), none),
      workers_on_(fleet().size(), unusable),
      is_stale_(fleet().size()) {
  const bool lacks_funding = verdict.funding != Books::Funding::found;
  for (int node = 0; node < fleet().size(); ++node) {
    const Fleet::Host& host = fleet()[node];
    const bool usable = fleet().bare_outline(node).may_fit(*search().need) &&
                        search().may_use(fleet(), node) && (waits_for_pace || !host.has_doomed);
    if (usable) {
      nodes_.push_back(node);
      workers_ += workers_on_[node] = search().workers_in(host.future);
    }
    if (!usable && !lacks_funding) continue;
    for (const Resident& resident : host.residents) consider(resident, !usable);
  }
}

void Trial::consider(const Resident& resident, bool for_funding_only) {
  if (!resident.tenancy.yields || candidate_of_[resident.work] != none) return;
  const Work& work = state_.works[resident.work];
  const std::optional<Cause> cause = may_evict(state_, rights_, work);
  if (!cause || (for_funding_only && cause == Cause::spot)) return;
  const double cost = cost_of(state_, work, *cause);
  const Candidate candidate{.work = &work, .cause = *cause, .cost = cost, .price = cost};
  if (!keeps_floors(candidate)) return;
  candidate_of_[resident.work] = static_cast<int>(candidates_.size());
  candidates_.push_back(candidate);
}

void Trial::candidates_on(int node, std::vector<Candidate*>& found) {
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

bool Trial::keeps_floors(const Candidate& candidate) const {
  const Work& victim = *candidate.work;
  if (candidate.cause == Cause::spot) return true;
  const Account& account = pool_.books[victim.account];
  const int queue = state_.ask_of(victim).queue;
  Resources from_group = account.counted(victim.charge);
  Resources largest = from_group;
  MilliGpu from_queue = victim.charge.gpus;
  for (const Candidate* other : taken_) {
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
