#include "simulator/histories/replay.hpp"

#include <algorithm>
#include <numeric>

#include "base/file.hpp"
#include "base/text.hpp"
#include "simulator/apportion.hpp"
#include "simulator/histories/past.hpp"

namespace tenure::simulator {
namespace {

constexpr int node_size = 8;

std::vector<int> nodes_for(std::int64_t gpus) {
  std::vector<int> nodes(gpus / node_size, node_size);
  if (gpus % node_size != 0) nodes.push_back(static_cast<int>(gpus % node_size));
  return nodes;
}

std::int64_t peak_of(const std::vector<PastJob>& jobs) {
  std::vector<std::pair<Time, std::int64_t>> steps;
  std::int64_t peak = 1;
  for (const PastJob& job : jobs) {
    const Time began = job.started.value_or(job.submitted);
    steps.insert(steps.end(), {{began, job.gpus}, {began + job.ran, -job.gpus}});
    peak = std::max(peak, job.gpus);
  }
  std::ranges::sort(steps);
  for (std::int64_t use = 0; const auto& [at, change] : steps) peak = std::max(peak, use += change);
  return peak;
}

// The largest equal workers that the nodes can hold all at once.
class Splitter {
 public:
  explicit Splitter(const std::vector<int>& nodes) : room_(std::ranges::max(nodes) + 1) {
    for (int size = 1; size < std::ssize(room_); ++size) {
      for (const int node : nodes) room_[size] += node / size;
    }
  }

  [[nodiscard]] std::int64_t worker_for(std::int64_t gpus) const {
    std::int64_t largest = 0;
    for (std::int64_t size = std::min(gpus, std::ssize(room_) - 1); size > 0; --size) {
      if (gpus % size != 0) continue;
      if (gpus / size <= room_[size]) return size;
      largest = std::max(largest, size);
    }
    return largest;
  }

 private:
  std::vector<std::int64_t> room_;  // for workers of each size
};

// Accounts that differ keep different names.
class GroupNames {
 public:
  const std::string& of(const std::string& account) {
    const auto [place, is_new] = names_.try_emplace(account);
    if (!is_new) return place->second;
    std::string name = account.empty() ? "unknown" : account;
    if (!site::check_name(name)) {
      std::ranges::replace_if(
          name, [](unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) == 0; }, '-');
      name = fmt::format("{}-{:04x}", "a" + name.substr(0, 50),
                         std::hash<std::string>()(account) & 0xFFFFU);
    }
    return place->second = std::move(name);
  }

 private:
  std::map<std::string, std::string> names_;
};

Result<> settle_sizes(Past& past) {
  const auto without = std::ranges::count(past.jobs, 0, &PastJob::gpus);
  if (without < std::ssize(past.jobs)) {
    if (without > 0)
      past.assumptions.push_back(fmt::format("Jobs with no GPU ({}) start at once.", without));
    return {};
  }
  if (past.lack_of_processors) return std::unexpected(*past.lack_of_processors);
  for (PastJob& job : past.jobs) job.gpus = job.processors.value_or(0);
  past.assumptions.emplace_back("It names no GPU, so each of its processors stands for one.");
  return {};
}

Replay replay_of(Past past, const std::vector<int>& nodes) {
  const Time start = std::ranges::min(past.jobs, {}, &PastJob::submitted).submitted;
  Replay replay{.start = start, .gpus = std::reduce(nodes.begin(), nodes.end(), std::int64_t{0})};
  const Splitter splitter(nodes);
  GroupNames groups;
  int split = 0;
  for (PastJob& job : past.jobs) {
    const std::int64_t each = splitter.worker_for(job.gpus);
    const std::int64_t workers = each == 0 ? 1 : job.gpus / each;
    if (workers > scheduler::most_workers) {
      ++past.skipped[fmt::format("job that would need over {} workers", scheduler::most_workers)];
      continue;
    }
    split += workers > 1 ? 1 : 0;
    WorkloadEntry entry{job.id, job.submitted - start, job.ran};
    entry.group = groups.of(job.account);
    if (!job.user.empty()) entry.user = std::move(job.user);
    entry.workers = static_cast<int>(workers);
    entry.gpus = one_gpu * each;
    replay.entries.emplace_back(job.line, std::move(entry));
  }
  replay.notes.push_back(
      fmt::format("Jobs replayed: {}, from {}. Each runs for as long as it ran, however it ended.",
                  replay.entries.size(), to_text(start).substr(0, 10)));
  for (const auto& [sort, count] : past.skipped)
    replay.notes.push_back(fmt::format("Skipped each {}: {}.", sort, count));
  std::ranges::move(past.assumptions, std::back_inserter(replay.notes));
  if (split > 0)
    replay.notes.push_back(
        fmt::format("Jobs larger than a node ({}) run as equal workers.", split));
  return replay;
}

}  // namespace

Result<std::optional<Replay>> read_foreign(std::string_view bytes, std::vector<int> nodes,
                                           std::optional<std::int64_t> gpus) {
  // Jobs' names may be in any encoding, and are of no use here.
  const std::string text = decode_text(bytes).value_or(repaired_utf8(bytes));
  std::optional<Past> past = TRY(read_sacct(text));
  if (!past) past = TRY(read_swf(text));
  if (!past) return std::nullopt;
  if (past->jobs.empty()) return fail(Fault::invalid, "no job in it ran. {}", sacct_advice());
  TRY(settle_sizes(*past));
  std::erase(nodes, 0);
  if (nodes.empty() && !gpus) {
    gpus = past->processors.value_or(peak_of(past->jobs));
    past->assumptions.push_back(
        fmt::format("With no --gpus, it gets {}, {}.", *gpus,
                    past->processors ? "as its header says" : "the most that were in use at once"));
  }
  if (gpus > most_made_gpus)
    return fail(Fault::invalid, "a simulation has {} GPUs at most; give --gpus", most_made_gpus);
  return replay_of(*std::move(past),
                   nodes.empty() ? nodes_for(std::max<std::int64_t>(*gpus, 1)) : nodes);
}

std::string site_for(Replay& replay, scheduler::Preset lending) {
  std::map<std::string, double> uses;
  for (const auto& [line, entry] : replay.entries) {
    uses[entry.group.value_or("")] += static_cast<double>(entry.gpus.value_or(MilliGpu{}).value) *
                                      entry.workers.value_or(1) *
                                      static_cast<double>(entry.duration.count());
  }
  uses.erase("");
  std::vector<Claimant> claimants;
  claimants.reserve(uses.size());
  for (const auto& [group, use] : uses) claimants.push_back({use});
  const std::vector<std::int64_t> mins = apportion(replay.gpus, claimants);

  std::string text =
      fmt::format("pools:\n  - name: main\n    lending: {}\n    nodes:\n", to_word(lending));
  if (replay.gpus >= node_size)
    text += fmt::format("      - {{name: n, count: {}, gpus: {}}}\n", replay.gpus / node_size,
                        node_size);
  if (replay.gpus % node_size != 0)
    text += fmt::format("      - {{name: small, gpus: {}}}\n", replay.gpus % node_size);
  text += "groups:\n";
  for (std::size_t i = 0; const auto& [group, use] : uses) {
    text += fmt::format("  - {{name: {}, budgets: [{{pool: main, min: {{gpus: {}}}}}]}}\n",
                        to_json_text(group), mins[i++]);
  }
  replay.notes.push_back(
      fmt::format("The site is made up: {} GPUs in nodes of {}, and a group for each account ({}), "
                  "with a Min in proportion to its use.",
                  replay.gpus, node_size, uses.size()));
  return text;
}

}  // namespace tenure::simulator
