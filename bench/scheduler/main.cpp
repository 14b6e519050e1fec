// Times the scheduler on one core, in that core's own time. `scheduler_bench NAME` runs one part.

#include <sys/resource.h>

#include <algorithm>
#include <ctime>

#include "plain_scan.hpp"

namespace tenure::bench {
namespace {

using scheduler::Preset;

template <class Work>
double milliseconds(Work work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  };
  const double began = now();
  work();
  return now() - began;
}

double percentile(std::vector<double> times, std::size_t percent) {
  std::ranges::sort(times);
  return times[std::min(times.size() * percent / 100, times.size() - 1)];
}

std::string spread(const std::vector<double>& times) {
  return fmt::format("median {:.2f} ms, 99% {:.2f} ms, longest {:.2f} ms", percentile(times, 50),
                     percentile(times, 99), percentile(times, 100));
}

double percent_allocated(const Load& load, int nodes) {
  return 100.0 * static_cast<double>(load.allocated.value) /
         static_cast<double>(node_size.gpus.value * nodes);
}

void placements() {
  constexpr int nodes = 1000;
  const MilliGpu nearly_full = (node_size.gpus * nodes).scaled(90, 100);
  fmt::print("Placements a second, on {} nodes of {} GPUs with {} groups\n", nodes, cards, groups);
  const auto rate = [](std::string_view what, std::int64_t count, double time) {
    fmt::print("  {:>8.0f}  {}\n", 1e3 * static_cast<double>(count) / time, what);
  };
  std::vector<scheduler::Request> filling;
  Requests requests(groups);
  for (MilliGpu asked; asked < nearly_full; asked += filling.back().gpus * filling.back().workers) {
    filling.push_back(requests.next());
  }

  Load load(nodes, Preset::open);
  double time = milliseconds([&] {
    for (const auto& request : filling) {
      load.submit(request);
      load.decide();
    }
  });
  rate("one at a time, from empty to 90% full", load.starts, time);

  const std::int64_t before = load.starts;
  time = milliseconds([&] {
    while (load.starts < before + 50'000) {
      if (load.allocated >= nearly_full || load.waiting > 0) load.end_one();
      if (load.allocated < nearly_full && load.waiting < 20) load.submit(requests.next());
      load.decide();
    }
  });
  rate(fmt::format("as work comes and goes at {:.0f}% full, with its ends and {} evictions",
                   percent_allocated(load, nodes), load.notices),
       load.starts - before, time);

  Load burst(nodes, Preset::open);
  time = milliseconds([&] {
    for (const auto& request : filling) burst.submit(request);
    burst.decide();
  });
  rate("all submitted at once", burst.starts, time);

  PlainScan baseline(nodes);
  std::int64_t placed = 0;
  time = milliseconds([&] {
    for (const auto& request : filling)
      placed += baseline.place(request) == request.workers ? 1 : 0;
  });
  rate("baseline: a plain best-fit scan, from empty to 90% full", placed, time);
}

void reclaim() {
  constexpr int nodes = 1000;
  Load full(nodes, Preset::open);
  Requests requests(groups / 2);
  for (int i = 0; i < 2 * nodes * cards; ++i) {
    auto request = requests.next();
    // Large borrowers would make easy victims.
    if (request.gpus > one_gpu * 2) continue;
    const WorkloadId id = full.submit(request);
    full.decide();
    if (full.waiting == 0) continue;
    full.scheduler.cancel(id).value();
    full.scheduler.take_changes();
    full.waiting = 0;
  }
  std::vector<double> times;
  std::size_t victims = 0;
  for (int group = groups / 2; group < groups; ++group) {
    scheduler::Scheduler copy = full.scheduler;
    const scheduler::Request request{
        .group = fmt::format("g{}", group), .workers = 8, .gpus = node_size.gpus};
    times.push_back(milliseconds([&] {
      copy.submit({-2}, request).value();
      copy.decide();
    }));
    victims = copy.why({-2}).value().victims.size();
  }
  fmt::print("A reclaim for 8 workers of {} GPUs, with that pool {:.1f}% full ({} victims)\n  {}\n",
             cards, percent_allocated(full, nodes), victims, spread(times));
}

void backlog() {
  constexpr int nodes = 5000;
  constexpr int waiting = 100'000;
  Load load(nodes, Preset::open);
  Requests requests(groups);
  while (load.waiting < waiting) {
    for (int i = 0; i < 2000; ++i) load.submit(requests.next());
    load.decide();
  }
  // All of it has now waited long enough for the rules against starvation.
  load.scheduler.advance(load.scheduler.now() + std::chrono::hours{5});
  load.decide();
  std::vector<double> arrivals;
  std::vector<double> ends;
  for (int i = 0; i < 1000; ++i) {
    arrivals.push_back(milliseconds([&] {
      load.submit(requests.next());
      load.decide();
    }));
    ends.push_back(milliseconds([&] {
      load.end_one();
      load.decide();
    }));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("Events with {} nodes {:.1f}% full and {} waiting, in {} MiB at the peak\n", nodes,
             percent_allocated(load, nodes), load.waiting, usage.ru_maxrss / 1024);
  fmt::print("  an arrival: {}\n  an end:     {}\n", spread(arrivals), spread(ends));

  PlainScan baseline(nodes);
  for (int i = 0; i < 10 * nodes; ++i) baseline.place(requests.next());
  std::int64_t placed = 0;
  const double time = milliseconds([&] {
    for (int i = 0; i < waiting; ++i) placed += baseline.place(requests.next());
  });
  fmt::print("  baseline: one plain scan for all that waits takes {:.0f} ms, and places {}\n", time,
             placed);
}

}  // namespace
}  // namespace tenure::bench

int main(int argc, char** argv) {
  const auto wanted = [&](std::string_view part) { return argc < 2 || part == argv[1]; };
  if (wanted("placements")) tenure::bench::placements();
  if (wanted("reclaim")) tenure::bench::reclaim();
  if (wanted("backlog")) tenure::bench::backlog();
}
