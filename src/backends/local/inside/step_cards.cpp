#include "backends/local/inside/step_cards.hpp"

#include <algorithm>
#include <array>

#include "base/contains.hpp"
#include "base/counts.hpp"
#include "base/text.hpp"

namespace tenure::backends {
namespace {

// A worker has no CPUs of its own, so all of its cards are the closest.
constexpr std::array<std::string_view, 5> kinds_of_binding{"none", "closest", "per_task", "single",
                                                           "map_gpu"};

// The type is passed over, as a job's cards are all of one.
Result<int> count_of(std::string_view option, std::string_view text, int most) {
  const Result<TypedCount> typed = parse_typed_count(text);
  return number_for(option, typed ? std::to_string(typed->count) : text, 0, most);
}

// Such as `0,1` or `0*4,1*4`.
Result<Cards> map_of(std::string_view list, int cards) {
  Cards map;
  for (const std::string_view entry : split(list, ',')) {
    const std::size_t star = entry.find('*');
    const int card = TRY(number_for("gpu-bind", entry.substr(0, star), 0, cards - 1));
    const std::string_view times = star == std::string_view::npos ? "1" : entry.substr(star + 1);
    const int count = TRY(number_for("gpu-bind", times, 1, most_tasks));
    if (map.size() < most_tasks) map.insert(map.end(), count, card);
  }
  return map;
}

// What follows `gpu:` in a list of resources. Empty if the list has no GPUs in it.
std::optional<std::string> gpus_among(std::string_view resources) {
  if (resources == "none") return "0";
  for (const std::string_view entry : split(resources, ',')) {
    if (entry == "gpu") return "1";
    if (entry.starts_with("gpu:")) return std::string(entry.substr(4));
  }
  return std::nullopt;
}

int rounded_up(int amount, int unit) { return (amount + unit - 1) / unit; }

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
  if (!for_each_worker_ && !in_all_ && !per_task && !per_card) {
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
  if (const auto inherited = value_in(callers, "SLURM_GPU_BIND"))
    options.add_default("gpu-bind", *inherited);
  const std::string given = options.peek("gpu-bind").value_or("");
  std::string_view text = given;
  if (text.starts_with("verbose,")) text.remove_prefix(text.find(',') + 1);
  const std::string_view kind = text.substr(0, text.find(':'));
  if (!contains(kinds_of_binding, kind)) return {};
  options.take("gpu-bind");
  const std::string_view value = text.substr(std::min(kind.size() + 1, text.size()));
  binding_ = {};
  if (kind == "per_task")
    binding_.cards_a_task = TRY(number_for("gpu-bind", value, 1, on_a_worker_));
  if (kind == "single") binding_.tasks_a_card = TRY(number_for("gpu-bind", value, 1, most_tasks));
  if (kind == "map_gpu") binding_.map = TRY(map_of(value, on_a_worker_));
  return {};
}

int CardSharing::tasks_on_each(int workers) const {
  if (!sets_tasks_) return 0;
  const int cards = in_all_ ? rounded_up(*in_all_, workers) : on_a_worker_;
  return tasks_a_card_.value_or(0) * for_each_worker_.value_or(cards);
}

std::optional<int> CardSharing::needed(int place, int workers, int tasks) const {
  if (for_each_worker_) return for_each_worker_;
  if (in_all_) return share_of(*in_all_, place, workers);
  if (for_each_task_) return *for_each_task_ * tasks;
  if (tasks_a_card_) return rounded_up(tasks, *tasks_a_card_);
  return std::nullopt;
}

// Where there are more tasks than the cards would serve, they go round again.
Result<Cards> CardSharing::seen_by(int local, const Cards& steps) const {
  const int count = static_cast<int>(steps.size());
  if (count == 0) return steps;
  if (binding_.tasks_a_card != 0) return Cards{steps[local / binding_.tasks_a_card % count]};
  if (!binding_.map.empty()) {
    const int place = binding_.map[local % binding_.map.size()];
    if (place < count) return Cards{steps[place]};
    return fail(Fault::invalid, "--gpu-bind names GPU {}, and this step has {} on a worker", place,
                count);
  }
  const int each = binding_.cards_a_task != 0 ? std::min(binding_.cards_a_task, count) : count;
  const auto first = steps.begin() + std::ptrdiff_t{local % (count / each)} * each;
  return Cards(first, first + each);
}

}  // namespace tenure::backends
