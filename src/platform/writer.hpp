#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "base/time.hpp"
#include "store/sql.hpp"

namespace tenure::platform {

// An open transaction, and the time that everything in it goes by.
struct Transaction {
  store::Connection& db;
  Time now;
};

// What the writer keeps in memory beside the store. Only the writer's thread calls it.
class State {
 public:
  virtual ~State() = default;

  // Forgets everything, and rebuilds it from the store.
  virtual Result<> load(const Transaction& transaction) = 0;
  // Takes in what has happened on the machines. It opens each batch.
  virtual Result<> observe(const Transaction& transaction) = 0;
  // Writes down what an accepted input did to the state, so that the next finds it in the store.
  virtual Result<> save(const Transaction& transaction) = 0;
  // Decides what the batch's inputs lead to, and writes that down.
  virtual Result<> decide(const Transaction& transaction) = 0;
  // Carries out what has been committed.
  virtual void act() = 0;
  // When a batch is due even if no input comes.
  [[nodiscard]] virtual std::optional<Time> next_timer() const = 0;
};

// The one thread that makes every write. It takes a batch of inputs, decides, commits once, and
// only then acts and answers. If a batch fails it acts on nothing, answers `Fault::unavailable`,
// and reloads the state from the store.
class Writer {
 public:
  using Step = std::function<Result<>(const Transaction&)>;

  struct Input {
    // To refuse, it returns an error. What it wrote to the store is then undone, and the batch goes
    // on; so it must change the state last, once nothing can refuse. `Fault::unavailable` and
    // `Fault::internal` are not refusals: they fail the batch.
    Step apply;
    // Optional. Reads the outcome, after the batch's decisions and before its commit.
    Step answer;
  };

  Writer(store::Connector connect, State& state) : connect_(std::move(connect)), state_(state) {}

  // Loads the state, runs a first batch, and starts the thread. Call it once, before all else.
  Result<> start();

  // Returns once the input is durable, or was refused, or its batch has failed.
  Result<> write(Input input);

  // Runs `look` on the writer's thread between batches, when the state is all committed and up to
  // the second. Writes wait for it, so it must be brief.
  Result<> inspect(std::function<void()> look);

  // Asks for a batch, and returns at once.
  void wake();

 private:
  struct Job {
    Input input;
    std::function<void()> look;
    Result<> outcome;
    std::promise<Result<>> done;
  };
  struct Work {
    std::vector<Job> writes;
    std::vector<Job> looks;
    bool batch_due = false;
  };

  Result<> wait_for(std::vector<Job> Work::* list, Job job);
  void run(const std::stop_token& stop);
  Work take_work(const std::stop_token& stop);
  Result<> apply(const Transaction& transaction, Job& job);
  Result<> load();
  Result<> run_batch(std::vector<Job>& jobs);
  void note(const Result<>& batch);

  store::Connector connect_;
  State& state_;
  std::unique_ptr<store::Connection> db_;
  std::optional<Error> trouble_;  // why the last batch failed, if it did
  Time now_;

  std::mutex mutex_;
  std::condition_variable_any arrived_;
  Work pending_;
  std::jthread thread_;  // last, so that it stops first
};

}  // namespace tenure::platform
