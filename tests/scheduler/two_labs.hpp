#pragma once

// A small site to ask questions of: one node of 8 GPUs, and groups a and b with a Min of 4 each.

#include <gmock/gmock.h>

#include "scheduler/scheduler.hpp"

namespace tenure::scheduler {

using namespace std::chrono_literals;

inline const Time monday = std::chrono::sys_days{std::chrono::year{2027} / 1 / 4};

inline Node node(std::string name, int cards, const std::string& model = "A100") {
  return {std::move(name), std::vector<Device>(cards, {model, Bytes{80LL << 30}})};
}

inline Group group(std::string name, int min) {
  return {std::move(name), {{.pool = "main", .min = {one_gpu * min}}}};
}

inline Site two_labs(Preset preset = Preset::open) {
  return {.pools = {{.name = "main", .lending = lending_of(preset), .nodes = {node("n", 8)}}},
          .groups = {group("a", 4), group("b", 4)}};
}

inline Request gpus(std::string group, double count) {
  return {.group = std::move(group), .user = "u", .gpus = {std::llround(count * 1000)}};
}

template <class Change>
Request with(Request request, Change change) {
  change(request);
  return request;
}

class Lab : public Scheduler {
 public:
  explicit Lab(Site site) : Scheduler(std::move(site), monday) {}

  // Ids count from 1.
  WorkloadId run(const Request& request) {
    const WorkloadId id{++submitted_};
    const Result<> accepted = submit(id, request);
    EXPECT_TRUE(accepted) << accepted.error().message;
    decide();
    return id;
  }

  void pass(Duration time) {
    advance(now() + time);
    decide();
  }

  [[nodiscard]] Phase phase(WorkloadId id) const { return find(id).value().progress.phase; }

  // The whole ledger, as a store would have it.
  std::vector<Loan> ledger() {
    for (const Loan& loan : take_changes().loans) {
      ledger_.resize(std::max<std::size_t>(ledger_.size(), loan.id.value));
      ledger_[loan.id.value - 1] = loan;
    }
    return ledger_;
  }

 private:
  std::int64_t submitted_ = 0;
  std::vector<Loan> ledger_;
};

}  // namespace tenure::scheduler
