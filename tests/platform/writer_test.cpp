#include "platform/writer.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <semaphore>

#include "platform/clock.hpp"
#include "store/sqlite.hpp"

namespace tenure::platform {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;
using Numbers = std::vector<std::int64_t>;

enum class Commit : std::uint8_t { works, fails, works_but_says_it_failed };

// A real connection whose commits can be made to go wrong.
class Unreliable final : public store::Connection {
 public:
  Unreliable(std::unique_ptr<Connection> real, std::atomic<Commit>& next)
      : real_(std::move(real)), next_(next) {}

  Result<store::Rows> query(std::string_view sql, const store::Values& parameters) override {
    const Commit commit = sql == "COMMIT" ? next_.exchange(Commit::works) : Commit::works;
    if (commit == Commit::works) return real_->query(sql, parameters);
    if (commit == Commit::works_but_says_it_failed) TRY(real_->execute(sql));
    return fail(Fault::unavailable, "disk I/O error");
  }
  Result<> run_script(std::string_view sql) override { return real_->run_script(sql); }

 private:
  std::unique_ptr<Connection> real_;
  std::atomic<Commit>& next_;
};

Numbers stored_numbers(store::Connection& db) {
  const store::Rows rows = db.query("SELECT n FROM numbers ORDER BY n", {}).value();
  Numbers numbers;
  for (const store::Row& row : rows) numbers.push_back(row.integer(0));
  return numbers;
}

// Mirrors a table of numbers, and remembers each that it has ever acted on.
struct Mirror final : State {
  Numbers numbers;
  std::set<std::int64_t> acted_on;
  std::optional<Time> timer;
  std::binary_semaphore timer_fired{0};

  Result<> load(const Transaction& transaction) override {
    numbers = stored_numbers(transaction.db);
    return {};
  }
  Result<> observe(const Transaction& /*transaction*/) override { return {}; }
  Result<> save(const Transaction& /*transaction*/) override { return {}; }
  Result<> decide(const Transaction& transaction) override {
    if (timer && *timer <= transaction.now) {
      timer.reset();
      timer_fired.release();
    }
    return {};
  }
  void act() override { acted_on.insert(numbers.begin(), numbers.end()); }
  [[nodiscard]] std::optional<Time> next_timer() const override { return timer; }
};

class Writing : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "writer-XXXXXX";
    folder_ = ::mkdtemp(name.data());
    const store::Connector real = store::sqlite(folder_ / "test.db");
    reader_ = real().value();
    ASSERT_TRUE(reader_->execute("CREATE TABLE numbers (n BIGINT)"));
    writer_ = std::make_unique<Writer>(
        [this, real] { return std::make_unique<Unreliable>(real().value(), commit_); }, mirror_);
    ASSERT_TRUE(writer_->start());
  }
  void TearDown() override {
    writer_.reset();
    std::filesystem::remove_all(folder_);
  }

  // Negative numbers are refused, but only after they have been written.
  Result<> add(std::int64_t number) {
    return writer_->write({[this, number](const Transaction& transaction) -> Result<> {
      TRY(transaction.db.execute("INSERT INTO numbers VALUES ($1)", {number}));
      if (number < 0) return fail(Fault::refused, "negative");
      mirror_.numbers.push_back(number);
      return {};
    }});
  }

  std::filesystem::path folder_;
  std::atomic<Commit> commit_ = Commit::works;
  Mirror mirror_;
  std::unique_ptr<store::Connection> reader_;
  std::unique_ptr<Writer> writer_;
};

TEST_F(Writing, NothingIsSeenOrDoneBeforeTheCommitAndAllIsAfterIt) {
  const auto insert = [&](const Transaction& transaction) {
    mirror_.numbers.push_back(1);
    return transaction.db.execute("INSERT INTO numbers VALUES (1)");
  };
  const auto just_before_the_commit = [&](const Transaction&) -> Result<> {
    EXPECT_THAT(stored_numbers(*reader_), ElementsAre());
    EXPECT_THAT(mirror_.acted_on, ElementsAre());
    return {};
  };
  ASSERT_TRUE(writer_->write({insert, just_before_the_commit}));
  EXPECT_THAT(stored_numbers(*reader_), ElementsAre(1));
  EXPECT_THAT(mirror_.acted_on, ElementsAre(1));
}

TEST_F(Writing, ARefusalLeavesNoTraceAndSparesItsBatch) {
  std::vector<std::pair<std::int64_t, std::future<Result<>>>> callers;
  for (const std::int64_t number : {1, -1, 2, -2, 3, -3, 4, -4}) {
    callers.emplace_back(number, std::async(std::launch::async, [=, this] { return add(number); }));
  }
  for (auto& [number, outcome] : callers) EXPECT_EQ(outcome.get().has_value(), number > 0);
  EXPECT_THAT(stored_numbers(*reader_), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(mirror_.numbers, UnorderedElementsAre(1, 2, 3, 4));
}

TEST_F(Writing, AFailedCommitIsNeverActedOn) {
  ASSERT_TRUE(add(1));
  commit_ = Commit::fails;
  const Result<> lost = add(2);
  ASSERT_FALSE(lost);
  EXPECT_EQ(lost.error().fault, Fault::unavailable);
  ASSERT_TRUE(add(3));
  EXPECT_THAT(stored_numbers(*reader_), ElementsAre(1, 3));
  EXPECT_THAT(mirror_.acted_on, ElementsAre(1, 3));
}

TEST_F(Writing, AnUncertainCommitIsSettledByTheStore) {
  commit_ = Commit::works_but_says_it_failed;
  EXPECT_FALSE(add(1));
  EXPECT_TRUE(writer_->inspect([&] {
    EXPECT_THAT(mirror_.numbers, ElementsAre(1));
    EXPECT_THAT(mirror_.acted_on, ElementsAre(1));
  }));
}

TEST_F(Writing, AnInputThatThrowsHalfWayIsForgotten) {
  EXPECT_FALSE(writer_->write({[&](const Transaction&) -> Result<> {
    mirror_.numbers.push_back(1);
    throw std::runtime_error("broken");
  }}));
  ASSERT_TRUE(add(2));
  EXPECT_THAT(mirror_.acted_on, ElementsAre(2));
}

TEST_F(Writing, ATimerBringsABatchWithNoInput) {
  ASSERT_TRUE(writer_->write({[&](const Transaction& transaction) -> Result<> {
    mirror_.timer = transaction.now + Duration(1);
    return {};
  }}));
  EXPECT_TRUE(mirror_.timer_fired.try_acquire_for(std::chrono::minutes(1)));
}

}  // namespace
}  // namespace tenure::platform
