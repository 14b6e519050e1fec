#include "backends/local/inside/step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/contains.hpp"
#include "base/text.hpp"

namespace tenure::backends {
namespace {

// A step's part of one worker.
struct Part {
  int rank = 0;
  int tasks = 0;
  std::optional<int> cards_needed;
  Cards cards;
};

class Planner {
 public:
  Planner(StepOptions options, const std::vector<std::string>& workers, Variables callers,
          const IsTaken& is_taken)
      : options_(std::move(options)),
        workers_(workers),
        callers_(std::move(callers)),
        is_taken_(is_taken) {}

  Result<Step> plan() {
    Step step{.folder = options_.take("chdir").value_or(""),
              .label = options_.take("label").has_value()};
    step.kill_on_bad_exit = options_.take("kill-on-bad-exit").value_or("0") != "0";
    if (const auto seconds = options_.take("immediate")) {
      step.longest_wait =
          Duration{seconds->empty() ? 0 : TRY(number_for("immediate", *seconds, 0, INT32_MAX))};
    }
    options_.inherit("overlap", value_in(callers_, "SLURM_OVERLAP"));
    sharing_ = TRY(CardSharing::read(options_, callers_));
    const bool whole_job = !options_.has("nodes") && !options_.has("nodelist");
    const bool anywhere = !options_.has("nodelist") && !options_.has("relative");
    const std::vector<int> excluded = TRY(ranks_named("exclude"));
    const std::vector<int> ranks = TRY(choose_workers(excluded));
    const int count = TRY(count_tasks(static_cast<int>(ranks.size()), whole_job));
    std::vector<Part> parts = TRY(divide(count, ranks));
    if (parts.front().cards_needed) {
      for (const char* as_it_is : {"exact", "exclusive"}) options_.take(as_it_is);
    }
    export_variables();
    step.ignored = options_.unheeded();
    if (!settle(parts, anywhere ? all_but(excluded) : ranks, anywhere)) return step;
    step.tasks = tasks_of(count, parts);
    step.seats = seats_of(parts);
    return step;
  }

 private:
  // From the option, else from `variable`, else 0. A range, as in `--nodes 1-2`, gives its end.
  Result<int> number(const std::string& name, int least, int most, const char* variable = "") {
    std::optional<std::string> text = options_.take(name);
    if (!text) text = value_in(callers_, variable);
    if (!text) return 0;
    return number_for(name, text->substr(text->find('-', 1) + 1), least, most);
  }

  Result<std::vector<int>> ranks_named(const std::string& option) {
    std::vector<int> ranks;
    const std::string names = options_.take(option).value_or("");
    for (const std::string_view name : split(names, ',')) {
      const auto found = std::ranges::find(workers_, name);
      if (found == workers_.end()) {
        return fail(Fault::invalid, "--{} names {}, and this job's workers are {}", option,
                    in_quotes(name), fmt::join(workers_, ","));
      }
      const int rank = static_cast<int>(found - workers_.begin());
      if (!contains(ranks, rank)) ranks.push_back(rank);
    }
    return ranks;
  }

  [[nodiscard]] std::vector<int> all_but(const std::vector<int>& excluded) const {
    std::vector<int> ranks;
    for (int rank = 0; rank < std::ssize(workers_); ++rank) {
      if (!contains(excluded, rank)) ranks.push_back(rank);
    }
    return ranks;
  }

  Result<std::vector<int>> choose_workers(const std::vector<int>& excluded) {
    const int all = static_cast<int>(workers_.size());
    std::vector<int> ranks = TRY(ranks_named("nodelist"));
    const int first = TRY(number("relative", 0, all - 1));
    const int wanted = TRY(number("nodes", 1, all));
    const int enough = wanted != 0 || !ranks.empty() ? wanted : all;
    for (const int rank : all_but(excluded)) {
      if (rank < first || std::ssize(ranks) >= enough || contains(ranks, rank)) continue;
      ranks.push_back(rank);
    }
    if (std::ssize(ranks) < std::max(wanted, 1)) {
      return fail(Fault::invalid, "only {} of this job's {} workers are left", ranks.size(), all);
    }
    if (wanted != 0) ranks.resize(wanted);
    return ranks;
  }

  Result<int> count_tasks(int workers, bool whole_job) {
    const int by_cards = sharing_.tasks_on_each(workers);
    const bool says_each = options_.has("ntasks-per-node") || by_cards != 0;
    const int each =
        TRY(number("ntasks-per-node", 1, most_tasks, says_each ? "" : "SLURM_NTASKS_PER_NODE"));
    const bool inherits = !says_each && (whole_job || each == 0);
    const int asked = TRY(number("ntasks", 1, most_tasks, inherits ? "SLURM_NTASKS" : ""));
    if (asked != 0) return asked;
    return std::min(most_tasks, std::clamp(each != 0 ? each : by_cards, 1, most_tasks) * workers);
  }

  // Tasks go in blocks, on no more workers than there are tasks.
  [[nodiscard]] Result<std::vector<Part>> divide(int count, const std::vector<int>& ranks) const {
    const int workers = std::min(count, static_cast<int>(ranks.size()));
    std::vector<Part> parts;
    for (int place = 0; place < workers; ++place) {
      const int tasks = share_of(count, place, workers);
      parts.push_back({ranks[place], tasks, TRY(sharing_.needed(place, workers, tasks))});
    }
    return parts;
  }

  // Gives each part a worker and its cards. False if other steps have too many of those.
  bool settle(std::vector<Part>& parts, std::vector<int> ranks, bool anywhere) const {
    if (!anywhere) {
      ranks.resize(parts.size());
    } else if (!parts.front().cards_needed) {
      // So that steps which run side by side, as in a sweep, do not share one worker.
      std::ranges::stable_partition(ranks, [&](int rank) { return !is_taken_({rank}); });
      ranks.resize(parts.size());
      std::ranges::sort(ranks);
    }
    auto next = parts.begin();
    for (const int rank : ranks) {
      Cards cards = cards_left_on(rank, next->cards_needed && !options_.has("overlap"));
      if (next->cards_needed > std::ssize(cards)) continue;
      if (next->cards_needed) cards.resize(*next->cards_needed);
      next->rank = rank;
      next->cards = std::move(cards);
      if (++next == parts.end()) return true;
    }
    return false;
  }

  [[nodiscard]] Cards cards_left_on(int rank, bool only_free) const {
    Cards cards(sharing_.on_a_worker());
    std::iota(cards.begin(), cards.end(), 0);
    if (only_free) std::erase_if(cards, [&](int card) { return is_taken_({rank, card}); });
    return cards;
  }

  [[nodiscard]] std::vector<Seat> seats_of(const std::vector<Part>& parts) const {
    std::vector<Seat> seats;
    for (const Part& part : parts) {
      seats.push_back({part.rank});
      if (!part.cards_needed || options_.has("overlap")) continue;
      for (const int card : part.cards) seats.push_back({part.rank, card});
    }
    return seats;
  }

  // Tasks always have the caller's variables, so a list without ALL counts as ignored.
  void export_variables() {
    const std::string list = options_.peek("export").value_or("");
    for (const std::string_view entry : split(list, ',')) {
      const std::size_t equals = entry.find('=');
      if (entry == "ALL") options_.take("export");
      if (equals == std::string_view::npos || equals == 0) continue;
      callers_[std::string(entry.substr(0, equals))] = entry.substr(equals + 1);
    }
  }

  [[nodiscard]] Variables variables_of_step(int count, const std::vector<Part>& parts) const {
    std::vector<std::string> names;
    names.reserve(parts.size());
    for (const Part& part : parts) names.push_back(workers_[part.rank]);
    Variables shared = callers_;
    shared["SLURM_NTASKS"] = shared["SLURM_NPROCS"] = shared["SLURM_STEP_NUM_TASKS"] =
        std::to_string(count);
    shared["SLURM_STEP_NUM_NODES"] = std::to_string(parts.size());
    shared["SLURM_STEP_NODELIST"] = fmt::to_string(fmt::join(names, ","));
    // The script's own value stays, and the workers' count gives way to that of the tasks.
    if (const auto size = shared.find("WORLD_SIZE");
        size != shared.end() && size->second == std::to_string(workers_.size())) {
      size->second = std::to_string(count);
    }
    return shared;
  }

  [[nodiscard]] std::vector<Task> tasks_of(int count, const std::vector<Part>& parts) const {
    const Variables shared = variables_of_step(count, parts);
    std::vector<Task> tasks;
    for (const Part& part : parts) {
      for (int local = 0; local < part.tasks; ++local) {
        const Cards cards = sharing_.seen_by(local, part.tasks, part.cards);
        Variables own = shared;
        own["SLURM_PROCID"] = std::to_string(tasks.size());
        own["SLURM_LOCALID"] = std::to_string(local);
        own["SLURM_NODEID"] = std::to_string(part.rank);
        own["SLURMD_NODENAME"] = workers_[part.rank];
        if (part.cards_needed) own["SLURM_GPUS_ON_NODE"] = std::to_string(part.cards.size());
        if (own.contains("RANK")) own["RANK"] = own["SLURM_PROCID"];
        // Programs choose their card by it, from those that they see.
        if (own.contains("LOCAL_RANK")) {
          own["LOCAL_RANK"] = cards == part.cards ? own["SLURM_LOCALID"] : "0";
        }
        tasks.push_back({part.rank, std::move(own)});
        if (std::ssize(cards) != sharing_.on_a_worker()) tasks.back().cards = cards;
      }
    }
    return tasks;
  }

  StepOptions options_;
  const std::vector<std::string>& workers_;
  Variables callers_;
  const IsTaken& is_taken_;
  CardSharing sharing_;
};

}  // namespace

Result<Step> plan_step(std::span<const std::string> arguments,
                       const std::vector<std::string>& workers, const Variables& callers,
                       const IsTaken& is_taken) {
  StepOptions options = TRY(StepOptions::read(arguments));
  if (arguments.empty()) return fail(Fault::invalid, "name a command to run");
  Step step = TRY(Planner(std::move(options), workers, callers, is_taken).plan());
  step.command.assign(arguments.begin(), arguments.end());
  return step;
}

}  // namespace tenure::backends
