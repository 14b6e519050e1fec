#include "store/backup.hpp"

#include <gmock/gmock.h>

#include <array>
#include <sstream>

#include "scratch.hpp"

namespace tenure::store {
namespace {

using testing::HasSubstr;

constexpr std::array schema{
    Migration{"0001_a", R"(
      CREATE TABLE tree (id BIGINT PRIMARY KEY, parent BIGINT REFERENCES tree (id), note TEXT);
      CREATE TABLE leaves (name TEXT, tree BIGINT REFERENCES tree (id), PRIMARY KEY (tree, name));
      INSERT INTO tree VALUES (0, NULL, 'made by the migration');)"},
    Migration{"0002_b", "ALTER TABLE tree ADD COLUMN height BIGINT NOT NULL DEFAULT 7;"}};
constexpr auto older = std::span(schema).first(1);

std::string backup_of(Connection& database) {
  std::ostringstream out;
  EXPECT_TRUE(write_backup(database, out, schema));
  return out.str();
}

Result<> restore(Connection& database, const std::string& backup,
                 std::span<const Migration> known = schema) {
  std::istringstream first(backup);
  std::istringstream second(backup);
  TRY(check_backup(first, known));
  return database.transaction([&]() -> Result<> {
    TRY(load_backup(database, second, known));
    return {};
  });
}

class Backup : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(migrate(*source_, older)); }

  Scratch from_;
  Scratch to_;
  std::unique_ptr<Connection> source_ = from_.connector()().value();
  std::unique_ptr<Connection> target_ = to_.connector()().value();
};

TEST_F(Backup, AnyRowsPassThroughEitherDatabaseUnchanged) {
  constexpr std::int64_t last = 1200;  // several pages
  const std::array<std::string, 8> pieces{"",   "\n",   "\"",   "\\",
                                          "$1", "视觉", "\x01", "{\"sha256\":"};
  std::mt19937 random(1);
  ASSERT_TRUE(source_->transaction([&]() -> Result<> {
    // Each refers to a row that comes later in the backup.
    for (std::int64_t id = last; id > 0; --id) {
      const std::string note = pieces.at(random() % 8) + pieces.at(random() % 8);
      TRY(source_->execute("INSERT INTO tree VALUES ($1, $2, $3)",
                           {id, id == last ? Value{} : Value{id + 1}, note}));
      TRY(source_->execute("INSERT INTO leaves VALUES ($1, $2)",
                           {note + std::to_string(id), std::max(id, last - (id % 3))}));
    }
    return source_->execute("INSERT INTO tree (id) VALUES ($1), ($2)", {INT64_MIN, INT64_MAX});
  }));
  const std::string backup = backup_of(*source_);
  const auto between = sqlite_in_memory().value();
  ASSERT_TRUE(restore(*between, backup));
  ASSERT_TRUE(restore(*target_, backup_of(*between)));
  EXPECT_EQ(backup_of(*target_), backup);
  EXPECT_EQ(rows_in(*target_, "leaves"), last);
  const auto all = [](Connection& database) {
    std::vector<Values> values;
    const Rows rows = database.query("SELECT * FROM tree ORDER BY id", {}).value();
    for (const Row& row : rows) values.push_back(row.columns);
    return values;
  };
  EXPECT_EQ(all(*target_), all(*source_));
}

TEST_F(Backup, AnOlderReleasesBackupIsThenMigrated) {
  ASSERT_TRUE(restore(*target_, backup_of(*source_)));
  ASSERT_TRUE(migrate(*target_, schema));
  EXPECT_EQ(target_->query("SELECT height FROM tree", {})->at(0).integer(0), 7);
}

TEST_F(Backup, ANewerReleasesBackupIsRefused) {
  ASSERT_TRUE(migrate(*source_, schema));
  std::string backup = backup_of(*source_);
  EXPECT_THAT(restore(*target_, backup, older).error().message, HasSubstr("newer release"));
  backup.replace(backup.find("\"version\":1"), 11, "\"version\":2");
  EXPECT_THAT(restore(*target_, backup).error().message, HasSubstr("version 2"));
}

TEST_F(Backup, AnyCutOrChangedByteIsRefused) {
  const std::string backup = backup_of(*source_);
  for (std::size_t at = 0; at + 1 < backup.size(); ++at) {
    std::string changed = backup;
    changed[at] ^= 1;
    EXPECT_FALSE(restore(*target_, changed)) << at;
    EXPECT_FALSE(restore(*target_, backup.substr(0, at))) << at;
  }
  EXPECT_FALSE(restore(*target_, backup + backup));
  EXPECT_TRUE(restore(*target_, backup));
}

TEST_F(Backup, ADatabaseThatHoldsASiteIsLeftAlone) {
  const std::string before = backup_of(*source_);
  ASSERT_TRUE(source_->execute("INSERT INTO tree (id) VALUES (5)"));
  EXPECT_THAT(restore(*source_, before).error().message, HasSubstr("already holds a site"));
  EXPECT_EQ(rows_in(*source_, "tree"), 2);
}

TEST_F(Backup, WritesMadeMeanwhileAreLeftOut) {
  // Adds a row to both tables with each line that the backup writes.
  struct Meddler : std::stringbuf {
    std::unique_ptr<Connection> writer;
    std::int64_t id = 0;
    std::streamsize xsputn(const char* text, std::streamsize size) override {
      EXPECT_TRUE(writer->execute("INSERT INTO tree (id) VALUES ($1)", {++id}));
      EXPECT_TRUE(writer->execute("INSERT INTO leaves VALUES ('new', $1)", {id}));
      return std::stringbuf::xsputn(text, size);
    }
  } meddler;
  meddler.writer = from_.connector()().value();
  const std::string before = backup_of(*source_);
  std::ostream out(&meddler);
  ASSERT_TRUE(write_backup(*source_, out, schema));
  EXPECT_GT(meddler.id, 2);
  EXPECT_EQ(meddler.str(), before);
}

TEST_F(Backup, EveryTableOfThisReleaseIsCovered) {
  ASSERT_TRUE(migrate(*target_));
  std::ostringstream out;
  const auto counts = write_backup(*target_, out);
  ASSERT_TRUE(counts) << counts.error().message;
  const char* tables = target_->dialect() == Dialect::sqlite
                           ? "sqlite_schema WHERE type = 'table'"
                           : "pg_tables WHERE schemaname = 'public'";
  EXPECT_EQ(std::ssize(*counts) + 1, rows_in(*target_, tables)) << "all but `migrations`";
}

}  // namespace
}  // namespace tenure::store
