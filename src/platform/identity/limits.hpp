#pragma once

// What keeps sign-in from being guessed at, and from taking the server's threads and memory.

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <semaphore>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace tenure::platform {

// Counts failed sign-ins, each tally for a quarter of an hour from its first. For any thread.
class Attempts {
 public:
  static constexpr Duration period = std::chrono::minutes(15);
  // The first is the tightest, so that guessing from one address locks nobody out at another.
  static constexpr int most_for_name_at_address = 5;
  static constexpr int most_for_name = 50;
  static constexpr int most_for_address = 300;

  struct Origin {
    std::string name;  // empty where the proof does not come with one
    std::string address;
  };

  // Counts an attempt as failed in advance, so that many at once cannot pass a limit together.
  // At a limit it is `Fault::too_many`.
  Result<> begin(const Origin& origin, Time now);
  // Takes back an attempt that did not fail.
  void forgive(const Origin& origin);

 private:
  struct Tally {
    int failures = 0;
    Time until;
  };

  std::mutex mutex_;
  std::map<std::string, Tally> tallies_;
  Time next_sweep_;
};

// Lets a few threads do slow work and a few more wait for it. The rest get `Fault::unavailable`.
class Gate {
 public:
  Gate(int working, int waiting) : turns_(working), room_(working + waiting) {}

  Result<> pass(const std::function<Result<>()>& work);

 private:
  std::counting_semaphore<> turns_;
  int room_;
  std::atomic<int> inside_ = 0;
};

}  // namespace tenure::platform
