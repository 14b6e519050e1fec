#include "promises.hpp"

#include <algorithm>

namespace tenure::scheduler::testing {
namespace {

template <class Named>
const Named* named(const std::vector<Named>& things, const std::string& name) {
  const auto found = std::ranges::find(things, name, &Named::name);
  return found == things.end() ? nullptr : &*found;
}

const Budget* budget_of(const Site& site, const std::string& group, const std::string& pool) {
  const std::vector<Budget>& budgets = named(site.groups, group)->budgets;
  const auto found = std::ranges::find(budgets, pool, &Budget::pool);
  return found == budgets.end() ? nullptr : &*found;
}

bool lists(const auto& items, const auto& item) { return std::ranges::count(items, item) > 0; }

bool allows(const std::vector<std::string>& models, const std::string& model) {
  return models.empty() || lists(models, model);
}

bool descends(const Site& site, const std::string& project, const std::string& ancestor) {
  const Project* found = named(site.projects, project);
  return found != nullptr && (project == ancestor || descends(site, found->parent, ancestor));
}

// The larger of the SM share and the cap's part of the card; all of a MIG instance.
MilliGpu charge_on(const Device& device, const Request& request) {
  if (device.size < one_gpu) return device.size;
  const std::int64_t vram =
      (request.gpu_memory.value * 1000 + device.memory.value - 1) / device.memory.value;
  return std::max(std::min(request.gpus, one_gpu), MilliGpu{vram});
}

Resources charge_of(const Site& site, const Request& request, const std::vector<Seat>& placement) {
  Resources charge;
  for (const Seat& seat : placement) {
    const Node& node = *named(named(site.pools, request.pool)->nodes, seat.node);
    charge += {.cpus = request.cpus, .memory = request.memory};
    for (const int card : seat.gpus) charge.gpus += charge_on(node.devices.at(card), request);
  }
  return charge;
}

}  // namespace

template <class Counts>
Resources Promises::use_by(Counts counts) const {
  Resources use;
  for (const auto& [id, allocation] : allocations_) {
    if (counts(allocation.request)) use += allocation.charge;
  }
  return use;
}

void Promises::witness(const Scheduler& scheduler, const Changes& changes) {
  const auto latest = [&](WorkloadId id) -> const Workload& {
    const auto found =
        std::ranges::find(changes.workloads.rbegin(), changes.workloads.rend(), id, &Workload::id);
    require(found != changes.workloads.rend(), "a decision on {} came without its record",
            id.value);
    return *found;
  };
  for (const Workload& record : changes.workloads) {
    // Running work may have been moved to the default queue.
    const auto found = allocations_.find(record.id);
    if (found != allocations_.end()) found->second.request.queue = record.request.queue;
  }
  for (const Decision& decision : changes.decisions) {
    const Workload& record = latest(decision.workload);
    if (decision.verb == Decision::Verb::started) {
      const auto [started, is_new] =
          allocations_.try_emplace(record.id, record.request, decision.placement,
                                   charge_of(scheduler.site(), record.request, decision.placement));
      require(is_new, "1: {} started twice", record.id.value);
      check_start(scheduler, started->second);
      owed_.erase(record.id);
    } else if (decision.verb == Decision::Verb::evicting) {
      check_notice(scheduler, decision, record);
    } else {
      allocations_.erase(record.id);
    }
  }
  for (const Workload& record : changes.workloads) {
    stored_[record.id] = record;
    if (record.ended()) stored_.erase(record.id);
  }
  for (const Loan& loan : changes.loans) {
    ledger_[loan.id] = loan;
    if (loan.end) ledger_.erase(loan.id);
  }
}

void Promises::check_start(const Scheduler& scheduler, const Allocation& started) const {
  const Site& site = scheduler.site();
  const Request& request = started.request;
  require(std::ssize(started.placement) == request.workers, "1: not all workers started");
  require(allows(named(site.pools, request.pool)->groups, request.group),
          "1: another group's pool");
  for (const Seat& seat : started.placement) check_seat(scheduler, started, seat);

  if (const Budget* budget = budget_of(site, request.group, request.pool);
      budget != nullptr && request.tier == Tier::quota) {
    const Resources use = use_by([&](const Request& other) {
      return other.tier == Tier::quota && other.group == request.group &&
             other.pool == request.pool;
    });
    require(use.fits_in(budget->max), "1: group {} is over its Max", request.group);
  }
  for (const Project& project : site.projects) {
    if (project.name == request.project) {
      const auto own = project.user_quotas.find(request.user);
      const Resources use = use_by([&](const Request& other) {
        return other.project == project.name && other.user == request.user;
      });
      require(use.fits_in(own == project.user_quotas.end() ? project.per_user : own->second),
              "1: user {} is over their quota", request.user);
    }
    const Plan* plan = named(site.plans, project.plan);
    if (plan == nullptr || !descends(site, request.project, project.name)) continue;
    const Resources use =
        use_by([&](const Request& other) { return descends(site, other.project, project.name); });
    require(use.fits_in(plan->cap), "1: project {} is over its plan", project.name);
    require(!plan->windows || !lists(plan->queues, request.queue) ||
                plan->windows->open_at(scheduler.now()),
            "1: a start outside the windows of {}", plan->name);
  }
}

void Promises::check_seat(const Scheduler& scheduler, const Allocation& started,
                          const Seat& seat) const {
  const Request& request = started.request;
  const Pool& pool = *named(scheduler.site().pools, request.pool);
  const Node& node = *named(pool.nodes, seat.node);
  const Condition condition = *scheduler.condition(seat.node);
  require(!condition.down && !condition.cordoned, "1: a start on {}, which is out of service",
          seat.node);
  for (const Maintenance& work : condition.maintenance) {
    require(scheduler.now() < work.from || work.until <= scheduler.now(),
            "1: a start during maintenance");
  }
  require(std::ssize(seat.gpus) == (request.gpus.value + 999) / 1000,
          "1: the wrong number of cards");

  Resources load;
  std::map<int, MilliGpu> on_card;
  for (const auto& [id, other] : allocations_) {
    for (const Seat& place : other.placement) {
      if (place.node != seat.node) continue;
      load += {.cpus = other.request.cpus, .memory = other.request.memory};
      for (const int card : place.gpus) {
        if (!lists(seat.gpus, card)) continue;
        on_card[card] += charge_on(node.devices[card], other.request);
        require(other.request.group == request.group || pool.gpu_sharing == GpuSharing::any,
                "1: two groups on one card");
      }
    }
  }
  require(load.fits_in({.cpus = node.cpus, .memory = node.memory}), "1: node {} is overfull",
          seat.node);
  for (const auto& [card, share] : on_card) {
    const Device& device = node.devices[card];
    require(share <= device.size && request.gpu_memory <= device.memory, "1: a card is overfull");
    require(!lists(condition.faulty, card) && !lists(condition.excluded, card), "1: a bad card");
    require(allows(request.models, device.model) &&
                allows(named(scheduler.site().queues, request.queue)->models, device.model),
            "1: the wrong model");
  }
}

void Promises::check_notice(const Scheduler& scheduler, const Decision& decision,
                            const Workload& now) {
  const Notice& notice = *decision.notice;
  const Request& victim = now.request;
  const WorkloadId id = now.id;
  require(allocations_.contains(id), "notice to {}, which does not run", id.value);
  const bool for_budget = notice.cause == Cause::reclaim || notice.cause == Cause::recall;
  const bool for_claimant = notice.cause == Cause::reclaim || notice.cause == Cause::priority ||
                            notice.cause == Cause::spot;
  require(!for_budget || (victim.protected_ == false && victim.tier == Tier::quota),
          "3: protected work {} was reclaimed", id.value);
  require(notice.cause != Cause::spot || victim.tier == Tier::spot, "{} is not Spot", id.value);
  require(
      notice.cause != Cause::priority || named(scheduler.site().queues, victim.queue)->preemptible,
      "{} was not preemptible", id.value);
  require(!for_claimant || notice.claimant, "4: {} was evicted for nobody", id.value);
  if (!for_budget && !for_claimant) return;

  const auto claimant = notice.claimant ? scheduler.find(*notice.claimant) : std::nullopt;
  const bool for_own_group =
      notice.cause == Cause::priority && claimant && claimant->request.group == victim.group;
  const auto before = stored_.find(id);
  require(for_own_group || before == stored_.end() || !before->second.progress.guaranteed ||
              calendar_turned(scheduler, last_checked_, scheduler.now()),
          "3: guaranteed work {} was evicted for another group", id.value);
  // The longest grace and pace, for its own victims and for those whose room it shares.
  constexpr Duration longest_wait{2 * (45 + 100)};
  if (for_claimant) owed_.try_emplace(*notice.claimant, scheduler.now() + longest_wait);
}

void Promises::check_claims(const Scheduler& scheduler) {
  if (calendar_turned(scheduler, last_checked_, scheduler.now())) owed_.clear();
  std::erase_if(owed_, [&](const auto& entry) {
    const auto& [id, due] = entry;
    const auto claimant = stored_.find(id);
    const bool claims = claimant != stored_.end() &&
                        claimant->second.progress.phase == Phase::claiming &&
                        !claimant->second.progress.provisional;
    // A victim that becomes guaranteed before its notice is spared, and its claimant chooses again.
    require(claims || victims_await_notice_, "4: work was evicted for {}, which gave up", id.value);
    require(!claims || scheduler.now() <= due, "4: {} has not started since work was evicted",
            id.value);
    return !claims;
  });
  victims_await_notice_ = std::ranges::any_of(stored_, [](const auto& entry) {
    return entry.second.progress.victim_of && entry.second.progress.phase == Phase::running;
  });
  last_checked_ = scheduler.now();
}

void Promises::check_books(const Scheduler& scheduler) const {
  const Site& site = scheduler.site();
  std::map<std::string, MilliGpu> promised;
  for (const Balance& balance : scheduler.balances()) {
    const auto is_its = [&](const Request& request) {
      return request.tier == Tier::quota && request.group == balance.group &&
             request.pool == balance.pool;
    };
    Resources use = use_by(is_its);
    for (const auto& [id, record] : stored_) {
      const Progress& progress = record.progress;
      if (!is_its(record.request)) continue;
      if (progress.phase == Phase::claiming)
        use += charge_of(site, record.request, progress.placement);
      require(record.request.protected_ == false || progress.loans.empty(),
              "protected work has a loan");
    }
    require(use == balance.use, "2: the use of {} is not the sum of its allocations",
            balance.group);

    Resources borrowed;
    Resources lent;
    for (const auto& [id, loan] : ledger_) {
      if (loan.pool != balance.pool) continue;
      if (loan.borrower == balance.group) borrowed += loan.amount();
      if (loan.lender == balance.group) lent += loan.amount();
    }
    require(borrowed == balance.borrowed && lent == balance.lent, "2: the ledger differs for {}",
            balance.group);
    promised[balance.pool] += balance.min.gpus + balance.commons.gpus;

    const Budget* budget = budget_of(site, balance.group, balance.pool);
    const Resources above = excess(use - balance.leaving, balance.min);
    const Resources backing = balance.commons + borrowed + balance.unbacked;
    require(balance.guaranteed.gpus <= balance.min.gpus, "2: {} has guarantees past its Min",
            balance.group);
    if (budget != nullptr && budget->for_workspaces.any()) {
      // Its jobs borrow while the Min that it keeps for workspaces is idle.
      require(above.gpus <= backing.gpus, "2: use above the Min of {} is not accounted for",
              balance.group);
      continue;
    }
    require(above.gpus == backing.gpus && (!balance.min.cpus || above.cpus == backing.cpus) &&
                (!balance.min.memory || above.memory == backing.memory),
            "2: use above the Min of {} is not its commons, loans and unbacked use", balance.group);
  }
  for (const auto& [id, record] : stored_) {
    if (record.request.tier == Tier::on_demand)
      promised[record.request.pool] += record.progress.commons.gpus;
  }
  for (const Pool& pool : site.pools) {
    require(promised[pool.name] <= capacity_of(pool).gpus, "2: the commons of {} is overdrawn",
            pool.name);
  }
}

bool calendar_turned(const Scheduler& scheduler, Time from, Time until) {
  for (const Plan& plan : scheduler.site().plans) {
    if (plan.windows && from < until && plan.windows->next_change(from) <= until) return true;
  }
  for (const Condition& condition : scheduler.memory().conditions) {
    for (const Maintenance& work : condition.maintenance) {
      if (from < work.from && work.from <= until) return true;
    }
  }
  return false;
}

}  // namespace tenure::scheduler::testing
