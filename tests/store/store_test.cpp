#include <gmock/gmock.h>

#include <array>
#include <fstream>

#include "scratch.hpp"
#include "store/migrations.hpp"
#include "store/readers.hpp"

namespace tenure::store {
namespace {

using testing::HasSubstr;

constexpr Migration first{"0001_a", "CREATE TABLE a (n BIGINT PRIMARY KEY, s TEXT);"};
constexpr Migration second{"0002_b", "CREATE TABLE b (n BIGINT); INSERT INTO b VALUES (1);"};

class Store : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(migrate(*database_, std::array{first})); }

  Scratch scratch_;
  Connector connect_ = scratch_.connector();
  std::unique_ptr<Connection> database_ = connect_().value();
};

TEST_F(Store, ValuesComeBackAsTheyWentIn) {
  const std::vector<Values> rows{{std::int64_t{-1}, Value{}},
                                 {std::int64_t{0}, ""},
                                 {std::int64_t{1}, "007"},
                                 {std::int64_t{5'000'000'000}, "'); DROP TABLE a; -- 视觉"}};
  for (const Values& row : rows) {
    ASSERT_TRUE(database_->execute("INSERT INTO a (s, n) VALUES ($2, $1)", row));
  }
  std::vector<Values> read;
  const Rows stored = database_->query("SELECT n, s FROM a ORDER BY n", {}).value();
  for (const Row& row : stored) {
    read.push_back(row.columns);
  }
  EXPECT_EQ(read, rows);
}

TEST_F(Store, AFailedTransactionLeavesNothing) {
  const auto twice = database_->transaction([&]() -> Result<> {
    TRY(database_->execute("INSERT INTO a (n) VALUES (1)"));
    return database_->execute("INSERT INTO a (n) VALUES (1)");
  });
  ASSERT_FALSE(twice);
  EXPECT_EQ(twice.error().fault, Fault::conflict);
  EXPECT_EQ(rows_in(*database_, "a"), 0);
}

TEST_F(Store, AReaderSeesOneMoment) {
  Readers readers(connect_);
  EXPECT_TRUE(readers.read([&](Connection& reader) -> Result<> {
    EXPECT_EQ(rows_in(reader, "a"), 0);
    TRY(database_->execute("INSERT INTO a (n) VALUES (1)"));
    EXPECT_EQ(rows_in(reader, "a"), 0);
    return {};
  }));
  EXPECT_TRUE(readers.read([&](Connection& reader) -> Result<> {
    EXPECT_EQ(rows_in(reader, "a"), 1);
    return {};
  }));
}

TEST_F(Store, ANullParameterSuitsAnyColumn) {
  ASSERT_TRUE(database_->execute("INSERT INTO a VALUES (1, 'x'), (2, 'y')"));
  const auto count = [&](const Value& n, const Value& s) {
    const char* sql = "SELECT n FROM a WHERE ($1 IS NULL OR n = $1) AND ($2 IS NULL OR s = $2)";
    return database_->query(sql, {n, s}).value().size();
  };
  EXPECT_EQ(count({}, {}), 2);
  EXPECT_EQ(count(std::int64_t{1}, {}), 1);
  EXPECT_EQ(count({}, "y"), 1);
  EXPECT_EQ(count(std::int64_t{1}, "y"), 0);
}

TEST_F(Store, SumsAndTruthsAreIntegersAndTextSortsByBytes) {
  ASSERT_TRUE(database_->execute("INSERT INTO a VALUES (1, 'a'), (2, 'B'), (5000000000, 'é')"));
  const Values expected{std::int64_t{5'000'000'003}, std::int64_t{1}, "B"};
  EXPECT_EQ(database_->query("SELECT sum(n), count(*) = 3, min(s) FROM a", {})->at(0).columns,
            expected);
}

TEST_F(Store, TextThatCannotBeKeptWholeIsRefused) {
  for (const std::string& text : {std::string("a\0b", 3), std::string("\xff")}) {
    const auto stored = database_->execute("INSERT INTO a VALUES (1, $1)", {text});
    ASSERT_FALSE(stored);
    EXPECT_EQ(stored.error().fault, Fault::invalid);
  }
}

TEST_F(Store, ASavepointUndoesAFailedStatement) {
  EXPECT_TRUE(database_->transaction([&]() -> Result<> {
    TRY(database_->execute("INSERT INTO a (n) VALUES (1)"));
    TRY(database_->execute("SAVEPOINT input"));
    EXPECT_FALSE(database_->execute("INSERT INTO a (n) VALUES (1)"));
    TRY(database_->execute("ROLLBACK TO SAVEPOINT input"));
    return database_->execute("INSERT INTO a (n) VALUES (2)");
  }));
  EXPECT_EQ(rows_in(*database_, "a"), 2);
}

TEST_F(Store, EachMigrationRunsOnce) {
  ASSERT_TRUE(migrate(*database_, std::array{first, second}));
  ASSERT_TRUE(migrate(*database_, std::array{first, second}));
  EXPECT_EQ(rows_in(*database_, "b"), 1);
}

TEST_F(Store, AnUpgradeThatFailsChangesNothing) {
  const auto upgraded = migrate(*database_, std::array{first, second, Migration{"0003_c", "oops"}});
  ASSERT_FALSE(upgraded);
  EXPECT_THAT(upgraded.error().message, HasSubstr("0003_c"));
  EXPECT_EQ(rows_in(*database_, "migrations"), 1);
  EXPECT_FALSE(database_->query("SELECT n FROM b", {}));
}

TEST_F(Store, DataFromANewerReleaseIsRefused) {
  ASSERT_TRUE(migrate(*database_, std::array{first, second}));
  const auto opened = migrate(*database_, std::array{first});
  ASSERT_FALSE(opened);
  EXPECT_THAT(opened.error().message, HasSubstr("newer release"));
}

TEST_F(Store, ThisReleasesMigrationsApplyToAnEmptyDatabase) {
  const Scratch empty;
  const auto fresh = empty.connector()().value();
  ASSERT_TRUE(migrate(*fresh));
  EXPECT_EQ(rows_in(*fresh, "migrations"), std::ssize(migrations()));
}

TEST(Sqlite, CommitsWaitForTheDiskAndTheFileIsPrivate) {
  const Scratch scratch(Dialect::sqlite);
  const auto database = scratch.connector()().value();
  EXPECT_EQ(database->query("PRAGMA synchronous", {}).value().at(0).integer(0), 2);
  using enum std::filesystem::perms;
  EXPECT_EQ(status(scratch.file()).permissions(), owner_read | owner_write);
}

TEST(Sqlite, AFileThatIsNoDatabaseIsNamed) {
  const Scratch scratch(Dialect::sqlite);
  std::ofstream(scratch.file()) << std::string(4096, 'x');
  const auto opened = scratch.connector()();
  ASSERT_FALSE(opened);
  EXPECT_THAT(opened.error().message, HasSubstr(scratch.file().string()));
}

}  // namespace
}  // namespace tenure::store
