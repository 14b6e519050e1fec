#include <gmock/gmock.h>

#include <array>
#include <fstream>

#include "store/migrations.hpp"
#include "store/readers.hpp"
#include "store/sqlite.hpp"

namespace tenure::store {
namespace {

using testing::HasSubstr;

constexpr Migration first{"0001_a", "CREATE TABLE a (n BIGINT PRIMARY KEY, s TEXT);"};
constexpr Migration second{"0002_b", "CREATE TABLE b (n BIGINT); INSERT INTO b VALUES (1);"};

class Store : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "store-XXXXXX";
    folder_ = ::mkdtemp(name.data());
    connect_ = sqlite(folder_ / "test.db");
    database_ = connect_().value();
    ASSERT_TRUE(migrate(*database_, std::array{first}));
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  static std::int64_t rows_in(Connection& database, const std::string& table) {
    return database.query("SELECT count(*) FROM " + table, {}).value().at(0).integer(0);
  }

  std::filesystem::path folder_;
  Connector connect_;
  std::unique_ptr<Connection> database_;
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

TEST_F(Store, CommitsWaitForTheDiskAndTheFileIsPrivate) {
  EXPECT_EQ(database_->query("PRAGMA synchronous", {}).value().at(0).integer(0), 2);
  using enum std::filesystem::perms;
  EXPECT_EQ(status(folder_ / "test.db").permissions(), owner_read | owner_write);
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
  const auto fresh = sqlite(folder_ / "fresh.db")().value();
  ASSERT_TRUE(migrate(*fresh));
  EXPECT_EQ(rows_in(*fresh, "migrations"), std::ssize(migrations()));
}

TEST_F(Store, AFileThatIsNoDatabaseIsNamed) {
  std::ofstream(folder_ / "notes.db") << std::string(4096, 'x');
  const auto opened = sqlite(folder_ / "notes.db")();
  ASSERT_FALSE(opened);
  EXPECT_THAT(opened.error().message, HasSubstr("notes.db"));
}

}  // namespace
}  // namespace tenure::store
