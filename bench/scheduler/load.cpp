#include "load.hpp"

#include <array>

namespace tenure::bench {
namespace {

scheduler::Site site_of(int nodes, scheduler::Preset preset) {
  scheduler::Pool pool{.name = "main", .lending = scheduler::lending_of(preset)};
  for (int i = 0; i < nodes; ++i) {
    pool.nodes.push_back({fmt::format("n{}", i), std::vector<scheduler::Device>(cards, {"A100"}),
                          node_size.cpus, node_size.memory});
  }
  scheduler::Site site{.pools = {pool}};
  for (int i = 0; i < groups; ++i) {
    const scheduler::Budget budget{.pool = "main", .min = {node_size.gpus * (nodes / groups)}};
    site.groups.push_back({fmt::format("g{}", i), {budget}});
  }
  return site;
}

}  // namespace

scheduler::Request Requests::next() {
  constexpr std::array<std::pair<int, int>, 20> shapes{
      {{1, 100},  {1, 200},  {1, 250},  {1, 250},  {1, 330},  {1, 500},  {1, 500},
       {1, 700},  {1, 1000}, {1, 1000}, {1, 1000}, {1, 1000}, {1, 1000}, {1, 1000},
       {1, 1000}, {1, 2000}, {1, 2000}, {1, 4000}, {1, 8000}, {4, 8000}}};
  const auto [workers, gpus] = shapes.at(random_() % shapes.size());
  const auto appetite = static_cast<std::int64_t>(1 + random_() % 4);
  // Squaring makes some groups far busier than others, so that there is borrowing.
  const double draw = static_cast<double>(random_() % 10'000) / 10'000;
  scheduler::Request request{
      .group = fmt::format("g{}", static_cast<int>(draw * draw * active_groups_)),
      .user = fmt::format("u{}", random_() % 10),
      .workers = workers,
      .gpus = {gpus},
      .cpus = {gpus * 4 * appetite},
      .memory = Bytes{std::int64_t{1} << 25} * (gpus * appetite)};
  if (random_() % 2 == 0) request.time_limit = std::chrono::days{random_() % 2 == 0 ? 3 : 7};
  return request;
}

Load::Load(int nodes, scheduler::Preset preset) : scheduler(site_of(nodes, preset), Time{}) {}

WorkloadId Load::submit(const scheduler::Request& request) {
  const WorkloadId id{std::ssize(sizes_)};
  sizes_.push_back(request.gpus * request.workers);
  scheduler.submit(id, request).value();
  ++waiting;
  return id;
}

void Load::end_one() { scheduler.finished(running_.at(random_() % running_.size())); }

void Load::decide() {
  using Verb = scheduler::Decision::Verb;
  scheduler.advance(scheduler.now() + Duration{1});
  for (bool again = true; std::exchange(again, false);) {
    scheduler.decide();
    for (const scheduler::Decision& decision : scheduler.take_changes().decisions) {
      const WorkloadId id = decision.workload;
      if (decision.verb == Verb::started) {
        positions_[id] = running_.size();
        running_.push_back(id);
        allocated += sizes_[id.value];
        ++starts;
        --waiting;
      } else if (decision.verb == Verb::evicting) {
        scheduler.left(id, false);
        ++notices;
        again = true;
      } else {
        stopped(id);
        waiting += decision.verb == Verb::evicted ? 1 : 0;
      }
    }
  }
}

void Load::stopped(WorkloadId id) {
  const std::size_t position = positions_.at(id);
  running_[position] = running_.back();
  positions_[running_.back()] = position;
  running_.pop_back();
  positions_.erase(id);
  allocated -= sizes_[id.value];
}

}  // namespace tenure::bench
