#include "backends/local/inside/step_cards.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <set>

#include "base/contains.hpp"
#include "base/counts.hpp"
#include "base/text.hpp"

namespace tenure::backends {
namespace {

constexpr int most_cards = 64;

// A worker has no CPUs of its own, so all of its cards are the closest.
constexpr std::array<std::string_view, 6> kinds_of_binding{"none",   "closest", "per_task",
                                                           "single", "map_gpu", "mask_gpu"};

// The type is passed over, as a job's cards are all of one.
Result<int> count_of(std::string_view option, std::string_view text, int most) {
  const Result<TypedCount> typed = parse_typed_count(text);
  if (most == 0 && typed && typed->count > 0) {
    return fail(Fault::invalid, "--{} asks for GPUs, and this job has none", option);
  }
  return number_for(option, typed ? std::to_string(typed->count) : text, 0, most);
}

Result<Cards> one_card(std::string_view text) {
  return Cards{TRY(number_for("gpu-bind", text, 0, most_cards - 1))};
}

Result<Cards> masked_cards(std::string_view text) {
  const std::string_view digits = text.substr(lower_case(text).starts_with("0x") ? 2 : 0);
  std::uint64_t mask = 0;
  if (std::from_chars(digits.begin(), digits.end(), mask, 16).ptr != digits.end() || mask == 0) {
    return fail(Fault::invalid, "--gpu-bind has {}, which is not a mask such as 0x3",
                in_quotes(text));
  }
  Cards cards;
  for (; mask != 0; mask &= mask - 1) cards.push_back(std::countr_zero(mask));
  return cards;
}

// Such as `0,1` or `0*4,1*4`.
Result<std::vector<Cards>> turns_of(std::string_view list,
                                    Result<Cards> (*read)(std::string_view)) {
  std::vector<Cards> turns;
  for (const std::string_view entry : split(list, ',')) {
    const std::size_t star = entry.find('*');
    const Cards cards = TRY(read(entry.substr(0, star)));
    const std::string_view times = star == std::string_view::npos ? "1" : entry.substr(star + 1);
    const int count = TRY(number_for("gpu-bind", times, 1, most_tasks));
    if (turns.size() < most_tasks) turns.insert(turns.end(), count, cards);
  }
  return turns;
}

// What follows `gpu:` in a list of resources. Empty if the list has no GPUs in it.
std::optional<std::string> gpus_among(std::string_view resources) {
  if (resources == "none") return "0";
  for (const std::string_view entry : resources_in(resources)) {
    if (entry == "gpu") return "1";
    if (entry.starts_with("gpu:")) return std::string(entry.substr(4));
  }
  return std::nullopt;
}

}  // namespace

Result<CardSharing> CardSharing::read(StepOptions& options, const Variables& callers) {
  CardSharing sharing;
  const std::string cards = value_in(callers, "TENURE_CARDS").value_or("");
  sharing.on_a_worker_ = static_cast<int>(split(cards, ',').size());
  TRY(sharing.read_amounts(options, callers));
  TRY(sharing.read_binding(options, callers));
  return sharing;
}

Result<> CardSharing::read_amounts(StepOptions& options, const Variables& callers) {
  if (const auto gpus = gpus_among(options.peek("gres").value_or(""))) {
    options.take("gres");
    for_each_worker_ = TRY(count_of("gres", *gpus, on_a_worker_));
  }
  if (const auto text = options.take("gpus-per-node")) {
    for_each_worker_ = TRY(count_of("gpus-per-node", *text, on_a_worker_));
  }
  if (const auto text = options.take("gpus")) {
    in_all_ = TRY(count_of("gpus", *text, on_a_worker_ * most_tasks));
  }
  std::optional<std::string> per_task = options.take("gpus-per-task");
  std::optional<std::string> per_card = options.take("ntasks-per-gpu");
  sets_tasks_ = per_card.has_value();
  if (!per_task && !per_card) {
    per_task = value_in(callers, "SLURM_GPUS_PER_TASK");
    per_card = value_in(callers, "SLURM_NTASKS_PER_GPU");
  }
  if (per_task) {
    for_each_task_ = TRY(count_of("gpus-per-task", *per_task, on_a_worker_));
    binding_.cards_a_task = *for_each_task_;
  } else if (per_card) {
    tasks_a_card_ = TRY(number_for("ntasks-per-gpu", *per_card, 1, most_tasks));
    binding_.tasks_a_card = *tasks_a_card_;
  }
  return {};
}

Result<> CardSharing::read_binding(StepOptions& options, const Variables& callers) {
  const std::string option = "gpu-bind";
  options.inherit(option, value_in(callers, "SLURM_GPU_BIND"));
  const std::string given = options.peek(option).value_or("");
  std::string_view text = given;
  if (text.starts_with("verbose,")) text.remove_prefix(text.find(',') + 1);
  const std::string_view kind = text.substr(0, text.find(':'));
  if (!contains(kinds_of_binding, kind)) return {};
  options.take(option);
  const std::string_view value = text.substr(std::min(kind.size() + 1, text.size()));
  binding_ = {};
  if (kind == "per_task") binding_.cards_a_task = TRY(number_for(option, value, 1, most_cards));
  if (kind == "single") binding_.tasks_a_card = TRY(number_for(option, value, 1, most_tasks));
  if (kind == "map_gpu") binding_.turns = TRY(turns_of(value, one_card));
  if (kind == "mask_gpu") binding_.turns = TRY(turns_of(value, masked_cards));
  return {};
}

int CardSharing::tasks_on_each(int workers) const {
  if (!sets_tasks_) return 0;
  const int cards = in_all_ ? rounded_up(*in_all_, workers) : on_a_worker_;
  return tasks_a_card_.value_or(0) * for_each_worker_.value_or(cards);
}

Result<std::optional<int>> CardSharing::needed(int place, int workers, int tasks) const {
  std::optional<int> count;
  if (for_each_worker_) {
    count = for_each_worker_;
  } else if (in_all_ > 0 && in_all_ < workers) {
    return fail(Fault::invalid, "--gpus is {}, which leaves some of this step's {} workers none",
                *in_all_, workers);
  } else if (in_all_) {
    count = share_of(*in_all_, place, workers);
  } else if (for_each_task_) {
    count = *for_each_task_ * tasks;
  } else if (tasks_a_card_) {
    count = rounded_up(tasks, *tasks_a_card_);
  }
  if (count <= on_a_worker_) return count;
  return fail(Fault::invalid, "this step needs {} GPUs on a worker, and each has {}",
              count.value_or(0), on_a_worker_);
}

// A binding that runs past the last card goes round again, as the job may have been made smaller.
Cards CardSharing::seen_by(int local, int tasks, const Cards& steps) const {
  const int count = static_cast<int>(steps.size());
  if (count == 0 || (tasks == 1 && for_each_worker_ && for_each_task_)) return steps;
  if (binding_.tasks_a_card != 0) return {steps[local / binding_.tasks_a_card % count]};
  if (!binding_.turns.empty()) {
    std::set<int> cards;
    for (const int place : binding_.turns[local % binding_.turns.size()]) {
      cards.insert(steps[place % count]);
    }
    return {cards.begin(), cards.end()};
  }
  const int each = binding_.cards_a_task != 0 ? std::min(binding_.cards_a_task, count) : count;
  const auto first = steps.begin() + std::ptrdiff_t{local % (count / each)} * each;
  return {first, first + each};
}

}  // namespace tenure::backends
