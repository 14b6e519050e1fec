#include <gmock/gmock.h>

#include "scratch.hpp"
#include "store/readers.hpp"

namespace tenure::store {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(PostgresUrl, OneThatWouldBeMisreadIsRefusedWithoutBeingQuoted) {
  for (const char* url :
       {"postgresql://me:se@cret@127.0.0.1/db", "postgresql://me:se/cret@127.0.0.1/db",
        "postgresql://me:se%cret@127.0.0.1/db", "postgresql://me:se?cret@127.0.0.1/db",
        "postgresql://me:secret", "postgresql://127.0.0.1/db?password=se&cret",
        "postgresql://me:secret@[::1/db", "mysql://me:secret@127.0.0.1/db", "password=secret",
        ""}) {
    const auto connect = postgres(url);
    ASSERT_FALSE(connect) << url;
    EXPECT_THAT(connect.error().message, Not(HasSubstr("cret")));
  }
  EXPECT_TRUE(postgres("postgres://me:se%40cret@[::1]:5432/db?sslmode=require"));
  EXPECT_TRUE(postgres("postgresql:///db?host=/run/postgresql"));
}

// These need a server, so they exist only when there is one: `scripts/test postgres`.
class Postgres : public testing::TestWithParam<int> {
 protected:
  // Returns once the session has ended.
  void end_session(Connection& victim) {
    const Values pid = victim.query("SELECT pg_backend_pid()", {})->at(0).columns;
    ASSERT_TRUE(one_->execute("SELECT pg_terminate_backend(CAST($1 AS INTEGER), 60000)", pid));
  }

  Scratch scratch_;
  std::unique_ptr<Connection> one_ = scratch_.connector()().value();
  std::unique_ptr<Connection> other_ = scratch_.connector()().value();
};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Postgres);
INSTANTIATE_TEST_SUITE_P(, Postgres, testing::Range(0, postgres_server() ? 1 : 0));

TEST_P(Postgres, OneSessionLeadsUntilItEnds) {
  EXPECT_TRUE(try_to_lead(*other_).value());
  EXPECT_FALSE(try_to_lead(*one_).value());
  EXPECT_TRUE(other_->is_open());
  end_session(*other_);
  EXPECT_FALSE(other_->is_open());
  EXPECT_EQ(other_->execute("SELECT 1").error().fault, Fault::unavailable);
  EXPECT_TRUE(try_to_lead(*one_).value());
}

TEST_P(Postgres, ACommitThatRolledBackIsAnError) {
  EXPECT_FALSE(one_->transaction([&] {
    EXPECT_FALSE(one_->execute("SELECT 1 / 0"));
    return Result<>{};
  }));
}

TEST_P(Postgres, ASilentDatabaseIsGivenUp) {
  ASSERT_TRUE(try_to_lead(*one_).value());
  const auto hasty = postgres(scratch_.url(), std::chrono::seconds(2)).value()().value();
  const auto waited = hasty->execute("SELECT pg_advisory_lock($1)", {std::int64_t{0x74656e757265}});
  EXPECT_THAT(waited.error().message, HasSubstr("has not answered"));
  EXPECT_FALSE(hasty->is_open());
  EXPECT_EQ(hasty->execute("SELECT 1").error().fault, Fault::unavailable);
}

TEST_P(Postgres, CommitsWaitForTheDiskWhateverTheDefault) {
  const auto lax = postgres(scratch_.url() + "?options=-csynchronous_commit%3Doff").value()();
  EXPECT_EQ((*lax)->query("SHOW synchronous_commit", {})->at(0).text(0), "on");
}

TEST_P(Postgres, ReadersReplaceSessionsThatHaveEnded) {
  Connection* used = nullptr;
  const auto look = [&](Connection& reader) { return (used = &reader)->execute("SELECT 1"); };
  Readers readers(scratch_.connector());
  ASSERT_TRUE(readers.read(look));
  end_session(*used);
  EXPECT_TRUE(readers.read(look));
}

}  // namespace
}  // namespace tenure::store
